// One line of a stock list. Nothing needs <regex>, yet every user of Record pays for it.
#pragma once

#include <regex>
#include <string>

struct Record {
  std::string item;
  int count;
};

Record parse(const std::string& line);
