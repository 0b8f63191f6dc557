#pragma once

#include <functional>
#include <string>
#include <vector>

namespace mrclean {

// How the summary and --unchecked call a rule of a schema.
struct RuleName {
  std::string field;  // empty for a rule of the whole table
  std::string kind;   // the key that states it, such as "minimum"

  std::string text() const { return field.empty() ? kind : field + ':' + kind; }
};

// Gathers all that cannot be checked in a schema, so that one run shows the whole of it.
class SchemaFaults {
 public:
  // Each of `unchecked` is a rule's name, or a kind of rule.
  explicit SchemaFaults(std::vector<std::string> unchecked) : unchecked_(std::move(unchecked)) {}

  bool is_unchecked(const std::string& name_or_kind) const;

  // These call `read`, which throws a usage error at a fault, and return whether it got through.

  // Reads a part that the schema cannot do without, so --unchecked cannot pass over its fault.
  bool read_part(const std::function<void()>& read);
  // Reads a rule, unless --unchecked passes over it.
  bool read_rule(const RuleName& rule, const std::function<void()>& read);
  // Reads a rule even if --unchecked names it, and then ignores only its fault. This is for a
  // field's type, which other rules need.
  bool try_rule(const RuleName& rule, const std::function<void()>& read);

  // Throws a usage error that names all the faults, and the options that pass over them.
  void throw_if_any() const;

 private:
  bool passes_over(const RuleName& rule) const;

  std::vector<std::string> unchecked_;
  std::vector<std::string> faults_;
  std::vector<std::string> remedies_;
  bool has_fault_without_remedy_ = false;
};

}  // namespace mrclean
