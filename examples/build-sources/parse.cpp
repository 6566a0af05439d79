#include "record.h"

Record parse(const std::string& line) {
  const auto space = line.rfind(' ');
  return {line.substr(0, space), std::stoi(line.substr(space + 1))};
}
