#pragma once

#include "tests/bench/made_up.h"

namespace mrclean {

// Rows as data portals, ledgers and instruments write them, with no thought for whoever reads them.
class ExportedRows : protected RowText {
 public:
  // A city's service requests: 30 columns, many empty, quoted text, AM and PM, money, and
  // coordinates of 17 digits.
  void portal();
  // Dates in words, money, grouped digits and long decimals, in few columns.
  void ledger();
  // A weather station's readings, in columns that are aligned with spaces.
  void aligned();
  // Free text with accents, in tab-separated columns that hold neither a tab nor a quote.
  void notes();

 protected:
  using RowText::RowText;

 private:
  void put_time_with_half_day();
  void put_grouped(int number);
  void put_money();
  void put_long_decimal(int whole);
};

}  // namespace mrclean
