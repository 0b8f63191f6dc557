#pragma once

#include <string>

#include "cmd/session/command.h"

// The remedies for values that a job has misread, or could not read. Each is whole sentences.
namespace mrclean {

// Given a date that fits only one order, says whether that order has the day first.
bool is_only_day_first(const std::string& date);
// Whether the date's year has only two digits.
bool has_short_year(const std::string& date);

// Says how to read a column whose dates, like this one, fit only the order that was not in force.
std::string advice_on_order(const std::string& date, const Plan& plan);
// Says how to read dates like this one if their day comes first.
std::string advice_for_day_first(const std::string& date, const Plan& plan);
// Says how to read one column day-first or month-first, without affecting the other columns.
std::string advice_on_either_order(const std::string& date);
// Says how to read a date with a year of two digits, among others that are day-first.
std::string advice_on_open_order(const std::string& date, const Plan& plan);
// Says how to tell a task the order of a date that fits every order.
std::string advice_on_any_order(const std::string& date);

// Given a number that fits only one decimal mark, says whether that mark is the comma.
bool is_only_with_comma(const std::string& number, const Dialect& dialect);
// Says how to read a column whose numbers, like this one, fit only the mark that was not in force.
std::string advice_on_mark(const std::string& number, const Plan& plan);
// Says how to read a column whose numbers all fit both marks, and have a comma or else a point.
std::string advice_on_open_mark(bool has_comma);

// The remedy that a rejected value itself calls for. It is empty if there is none.
std::string advice_on_value(Reason reason, const std::string& value, const Plan& plan);

}  // namespace mrclean
