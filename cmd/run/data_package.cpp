#include "cmd/run/data_package.h"

#include <algorithm>
#include <filesystem>

#include "core/base/extension.h"
#include "core/system/location.h"

namespace mrclean {
namespace {

namespace fs = std::filesystem;

// Older packages call a resource's "path" its "url".
std::vector<SchemaNode> paths_of(const SchemaNode& resource) {
  const SchemaNode path = resource["path"].exists() ? resource["path"] : resource["url"];
  if (path.is_array()) return path.elements();
  return path.exists() ? std::vector{path} : std::vector<SchemaNode>();
}

// A file's name without its folder, extensions and case: "sales" for data/Sales.csv.gz.
std::string table_name_of(const std::string& path) {
  fs::path name = fs::path(path).filename();
  const std::string last = extension_of(path);
  if (is_compression(last)) name = name.stem();
  std::string stem = name.stem();
  std::ranges::transform(stem, stem.begin(), to_lower);
  return stem;
}

// How surely an input is a resource's table, from not at all to most surely.
enum class NameMatch : uint8_t { none, stem, file_name, bare_path, path_with_folder };

NameMatch match_of(const std::string& input, const SchemaNode& resource) {
  const std::string whole = real_path(input);
  std::string name = resource["name"].string();
  std::ranges::transform(name, name.begin(), to_lower);
  NameMatch best = name == table_name_of(input) ? NameMatch::stem : NameMatch::none;
  for (const SchemaNode& each : paths_of(resource)) {
    const fs::path path = fs::path(each.string()).lexically_normal();
    if (path.has_parent_path() && whole.ends_with('/' + path.string()))
      return NameMatch::path_with_folder;
    if (path.filename() == fs::path(input).filename()) {
      best = std::max(best, path.has_parent_path() ? NameMatch::file_name : NameMatch::bare_path);
    } else if (table_name_of(path) == table_name_of(input)) {
      best = std::max(best, NameMatch::stem);
    }
  }
  return best;
}

}  // namespace

bool DataPackage::is_descriptor(const SchemaNode& root) {
  return !root["fields"].exists() && (root["resources"].exists() || root["schema"].exists());
}

DataPackage::DataPackage(SchemaNode root, const std::string& path, ReadJson read_json)
    : root_(std::move(root)),
      folder_(path.substr(0, path.rfind('/') + 1)),
      read_json_(std::move(read_json)),
      resources_(root_["resources"].exists() ? root_["resources"].elements() : std::vector{root_}) {
}

std::optional<SchemaNode> DataPackage::resource_named(const std::string& name) const {
  for (const SchemaNode& resource : resources_) {
    if (resource["name"].string() == name) return resource;
  }
  return std::nullopt;
}

SchemaNode DataPackage::resource_for(const std::string& chosen,
                                     std::span<const Input> inputs) const {
  if (!chosen.empty()) {
    if (const std::optional<SchemaNode> resource = resource_named(chosen)) return *resource;
    ask_for_resource(message("no resource is named {}", in_quotes(chosen)));
  }
  if (inputs.empty()) return resource_for_input("-");
  const SchemaNode first = resource_for_input(inputs.front().name);
  for (const Input& input : inputs.subspan(1)) {
    if (resource_for_input(input.name).place() == first.place()) continue;
    root_.fail(message("{} and {} are different resources of it; check each in a run of its own",
                       inputs.front().name, input.name));
  }
  return first;
}

SchemaNode DataPackage::resource_for_input(const std::string& input) const {
  // A pipe has no name that could speak against the only resource.
  const bool has_name = input != "-" && !input.starts_with("/dev/");
  if (!has_name && resources_.size() == 1) return resources_.front();

  std::vector<NameMatch> matches;
  matches.reserve(resources_.size());
  for (const SchemaNode& resource : resources_) matches.push_back(match_of(input, resource));
  const auto best = std::ranges::max_element(matches);
  const std::string shown = input == "-" ? "standard input" : input;
  if (best == matches.end() || *best == NameMatch::none) {
    ask_for_resource(message("no resource has the name of {}", shown));
  }
  if (std::ranges::count(matches, *best) > 1) {
    ask_for_resource(message("several resources have the name of {}", shown));
  }
  return resources_[static_cast<size_t>(best - matches.begin())];
}

void DataPackage::ask_for_resource(const std::string& problem) const {
  std::vector<std::string> names;
  for (const SchemaNode& resource : resources_) {
    if (resource["schema"].exists()) names.push_back(resource["name"].string());
  }
  std::erase(names, "");
  if (names.empty()) root_.fail(problem + ", and none has both a name and a schema");
  root_.fail(message("{}; give --resource with one of: {}", Lines{problem}, join(names, ", ")));
}

SchemaNode DataPackage::schema_of(const SchemaNode& resource) const {
  return inline_or_file(resource["schema"]);
}

SchemaNode DataPackage::inline_or_file(const SchemaNode& node) const {
  return node.is_string() ? read_json_(local_path(node)) : node;
}

std::vector<std::string> DataPackage::files_of(const SchemaNode& resource) const {
  std::vector<std::string> files;
  for (const SchemaNode& path : paths_of(resource)) files.push_back(local_path(path));
  if (files.empty()) resource.fail("its rows are in no file");
  return files;
}

std::vector<std::string> DataPackage::reading_options_of(const SchemaNode& resource) const {
  std::vector<std::string> lines;
  if (resource["encoding"].exists()) lines.push_back("encoding " + resource["encoding"].string());
  const SchemaNode dialect = inline_or_file(resource["dialect"]);
  const std::string delimiter = dialect["delimiter"].string();
  if (delimiter == "\t") {
    lines.emplace_back("delimiter tab");
  } else if (!is_blank(delimiter)) {
    lines.push_back("delimiter " + delimiter);
  }
  return lines;
}

// The standard forbids a path that leads out of the folder, since a package may be a stranger's.
std::string DataPackage::local_path(const SchemaNode& path) const {
  const std::string text = path.string();
  if (text.find("://") != text.npos) {
    path.fail(
        message("{} is not on this machine; save it beside the package, and name it there", text));
  }
  if (text.starts_with('/') || std::ranges::count(split(text, '/'), "..") > 0) {
    path.fail(message("{} lies outside the package's folder", text));
  }
  return (folder_.empty() ? "./" : folder_) + text;
}

}  // namespace mrclean
