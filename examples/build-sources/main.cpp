#include <iostream>
#include <vector>

#include "record.h"

int largest_total(const std::vector<Record>& records);

int main() {
  std::vector<Record> records;
  for (std::string line; std::getline(std::cin, line);) {
    records.push_back(parse(line));
  }
  std::cout << largest_total(records) << '\n';
}
