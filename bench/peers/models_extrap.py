"""Models Extra-P JSON Lines files with Extra-P's defaults. Prints the models made and the CPU seconds.

Importing Extra-P, which takes longer than most models, is not counted.
"""

import importlib
import sys
import time

reader = importlib.import_module("extrap.fileio.file_reader.json_file_reader").JsonFileReader
generator = importlib.import_module("extrap.modelers.model_generator").ModelGenerator

start = time.process_time()
models = 0
for path in sys.argv[1:]:
    modeller = generator(reader().read_experiment(path))
    modeller.model_all()
    models += len(modeller.models)
print(models, time.process_time() - start)
