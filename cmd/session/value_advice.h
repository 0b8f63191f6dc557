#pragma once

#include <string>

#include "cmd/session/command.h"

// The remedies for values that a job has misread, or could not read. Each is whole sentences.
namespace mrclean {

// Whether a date that fits only one order has its day first.
bool is_only_day_first(const std::string& date);
bool has_short_year(const std::string& date);

// For a column whose dates, like this one, fit only the order that was not in force.
std::string advice_on_order(const std::string& date, const Plan& plan);
// For dates like this one, if their day comes first.
std::string advice_for_day_first(const std::string& date, const Plan& plan);

// For a date with a year of two digits, among others that are day-first.
std::string advice_on_open_order(const std::string& date, const Plan& plan);
// For a date of a task that fits every order.
std::string advice_on_any_order(const std::string& date);

// Whether a number that fits only one mark has the comma.
bool is_only_with_comma(const std::string& number, const Dialect& dialect);
// For a column whose numbers, like this one, fit only the mark that was not in force.
std::string advice_on_mark(const std::string& number, const Plan& plan);

// For a column whose numbers all fit both marks, and have a comma or else a point.
std::string advice_on_open_mark(bool has_comma);

// What a rejected value itself calls for, or else nothing.
std::string advice_on_value(Reason reason, const std::string& value, const Plan& plan);

}  // namespace mrclean
