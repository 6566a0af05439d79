#include <map>
#include <vector>

#include "record.h"

int largest_total(const std::vector<Record>& records) {
  std::map<std::string, int> totals;
  int largest = 0;
  for (const auto& record : records) {
    largest = std::max(largest, totals[record.item] += record.count);
  }
  return largest;
}
