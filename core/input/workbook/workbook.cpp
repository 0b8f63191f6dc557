#include "core/input/workbook/workbook.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <functional>
#include <map>

#include "core/input/magic.h"
#include "core/input/workbook/sheet.h"
#include "core/input/workbook/xml_reader.h"

// A workbook is a zip archive of XML parts, which find each other through "relationships". The
// package's own lead to the main part, which lists the sheets. The main part's lead to each
// sheet, to the shared strings and to the styles.
namespace mrclean {
namespace {

// A function that is called at the start of each element, with the name of its parent.
using ElementVisit =
    std::function<void(std::string_view parent, std::string_view name, XmlAttributes)>;

class ElementVisitor final : public XmlHandler {
 public:
  explicit ElementVisitor(const ElementVisit& visit) : visit_(visit) {}

  void start(std::string_view name, XmlAttributes attributes) override {
    visit_(open_.back(), name, attributes);
    open_.emplace_back(name);
  }
  void end(std::string_view /*name*/) override { open_.pop_back(); }

 private:
  const ElementVisit& visit_;
  std::vector<std::string> open_{""};  // the elements that have yet to end, below a nameless root
};

struct Relationship {
  std::string type;  // the last part of its URI, which strict workbooks share with the others
  std::string path;
};
using Relationships = std::map<std::string, Relationship, std::less<>>;  // by their ids

struct Sheet {
  std::string name;
  std::string path;
};

std::string path_of(const Relationships& all, std::string_view type, std::string usual_path) {
  for (const auto& [id, relationship] : all) {
    if (relationship.type == type) return relationship.path;
  }
  return usual_path;
}

std::string listed(const std::vector<Sheet>& sheets) {
  constexpr size_t most_shown = 30;
  std::vector<std::string> names;
  for (const Sheet& sheet : sheets) {
    if (names.size() == most_shown) return join(names, ", ") + "...";
    names.push_back(in_quotes(sheet.name));
  }
  return join(names, ", ");
}

uint64_t number_of(std::string_view text) {
  uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

class Workbook {
 public:
  Workbook(ZipArchive& archive, const ReadSettings& settings, std::atomic<uint64_t>* consumed)
      : archive_(archive), name_(archive.name()), settings_(settings), consumed_(consumed) {}

  std::unique_ptr<Stream> read() {
    const std::string main_path =
        path_of(relationships_of(""), "officeDocument", "xl/workbook.xml");
    refuse_other_document(main_path);
    const Relationships relationships = relationships_of(main_path);
    SheetContext context{name_};
    context.numbers.decimal_mark = settings_.sheets->decimal_mark;
    context.skipped_rows = settings_.skip_lines;
    const Sheet sheet = choose(read_main_part(main_path, relationships, context.numbers));
    context.styles = read_styles(path_of(relationships, "styles", "xl/styles.xml"));
    const ZipMember* strings =
        archive_.find(path_of(relationships, "sharedStrings", "xl/sharedStrings.xml"));
    if (strings != nullptr && strings->size > 0) {
      context.strings.read(open(*strings, consumed_), strings->size, name_, settings_.memory);
    }
    return read_sheet(open(part(sheet.path), consumed_), std::move(context));
  }

 private:
  void refuse_other_document(const std::string& main_path) const {
    if (archive_.find("content.xml") != nullptr) {
      throw not_text(name_, "an OpenDocument file (.ods)", "save it as .xlsx or CSV");
    }
    if (main_path.ends_with(".bin")) {
      throw not_text(name_, "a binary Excel workbook (.xlsb)", "save it as .xlsx or CSV");
    }
    if (main_path.starts_with("word/") || main_path.starts_with("ppt/")) {
      throw not_text(name_, "a Word or PowerPoint file", "copy its table into a workbook");
    }
  }

  const ZipMember& part(const std::string& path) const {
    const ZipMember* member = archive_.find(path);
    if (member == nullptr) throw damaged_workbook(name_, "it lacks its part " + path);
    return *member;
  }

  std::unique_ptr<Stream> open(const ZipMember& member,
                               std::atomic<uint64_t>* consumed = nullptr) const {
    return archive_.read(member, {settings_.memory}, consumed);
  }

  // Reads one of the small parts. Something is kept for each of their elements, so their size is
  // limited.
  void visit(const ZipMember& member, const ElementVisit& on_element) const {
    if (member.size > always_allowed_memory) {
      throw failure("the part {} of {} is larger than the limit of {} MiB", member.path, name_,
                    always_allowed_memory >> 20);
    }
    ElementVisitor visitor(on_element);
    XmlReader(open(member), name_, visitor).read_all();
  }

  // Reads the relationships of a part, or of the whole package if the path is empty.
  Relationships relationships_of(const std::filesystem::path& path) const {
    Relationships all;
    const std::filesystem::path folder = path.parent_path();
    const ZipMember* member =
        archive_.find((folder / "_rels" / path.filename()).string() + ".rels");
    if (member == nullptr) return all;
    const auto add = [&](std::string_view /*parent*/, std::string_view name,
                         XmlAttributes attributes) {
      if (name != "Relationship") return;
      const std::string_view type = attributes["Type"];
      std::string target(attributes["Target"]);
      std::ranges::replace(target, '\\', '/');
      all.emplace(attributes["Id"],
                  Relationship{std::string(type.substr(type.rfind('/') + 1)),
                               (folder / target).lexically_normal().relative_path()});
    };
    visit(*member, add);
    return all;
  }

  // Sets the calendar, and returns the sheets that can have cells, which a chart's cannot.
  std::vector<Sheet> read_main_part(const std::string& path, const Relationships& relationships,
                                    NumberStyle& numbers) const {
    std::vector<Sheet> sheets;
    const auto add_sheet = [&](XmlAttributes attributes) {
      const auto id = std::ranges::find_if(attributes.all(), [](const XmlAttribute& attribute) {
        return attribute.name.ends_with(":id");
      });
      // Excel lists its old macro modules as sheets that lead nowhere.
      if (id == attributes.all().end() || id->value.empty()) return;
      const auto found = relationships.find(id->value);
      if (found == relationships.end()) {
        throw damaged_workbook(name_, "it lacks its sheet " + in_quotes(attributes["name"]));
      }
      if (found->second.type == "chartsheet" || found->second.type == "dialogsheet") return;
      sheets.push_back({std::string(attributes["name"]), found->second.path});
    };
    const auto on_element = [&](std::string_view parent, std::string_view name,
                                XmlAttributes attributes) {
      if (parent == "sheets" && name == "sheet") add_sheet(attributes);
      if (parent == "workbook" && name == "workbookPr") {
        const std::string_view from_1904 = attributes["date1904"];
        if (from_1904 == "1" || from_1904 == "true") numbers.calendar = Calendar::from_1904;
      }
    };
    visit(part(path), on_element);
    if (sheets.empty()) throw failure("{} has no sheet of cells", name_);
    return sheets;
  }

  std::vector<NumberKind> read_styles(const std::string& path) const {
    const ZipMember* member = archive_.find(path);
    if (member == nullptr) return {};
    std::map<uint64_t, NumberKind> own_formats;
    std::vector<uint64_t> format_of_style;
    visit(*member, [&](std::string_view parent, std::string_view name, XmlAttributes attributes) {
      if (parent == "numFmts" && name == "numFmt") {
        own_formats[number_of(attributes["numFmtId"])] = kind_of_format(attributes["formatCode"]);
      } else if (parent == "cellXfs" && name == "xf") {
        format_of_style.push_back(number_of(attributes["numFmtId"]));
      }
    });
    std::vector<NumberKind> styles;
    for (const uint64_t format : format_of_style) {
      const auto own = own_formats.find(format);
      styles.push_back(own != own_formats.end() ? own->second : kind_of_built_in_format(format));
    }
    return styles;
  }

  Sheet choose(const std::vector<Sheet>& sheets) const {
    if (!settings_.sheets->name.empty()) return named(sheets, settings_.sheets->name);
    if (sheets.size() == 1) return sheets.front();
    std::vector<Sheet> with_data;
    for (const Sheet& sheet : sheets) {
      if (holds_cells(open(part(sheet.path)), name_)) with_data.push_back(sheet);
    }
    if (with_data.size() > 1) {
      throw wrong_input("{} has data in {} sheets: {}. Choose one with --sheet NAME.", name_,
                        with_data.size(), listed(with_data));
    }
    return with_data.empty() ? sheets.front() : with_data.front();
  }

  // A space at the end of a sheet's name cannot be seen on its tab, and Excel ignores case.
  Sheet named(const std::vector<Sheet>& sheets, std::string_view wanted) const {
    auto found = std::ranges::find(sheets, wanted, &Sheet::name);
    if (found == sheets.end()) {
      found = std::ranges::find_if(sheets, [&](const Sheet& sheet) {
        return std::ranges::equal(trim(sheet.name), trim(wanted), {}, to_lower, to_lower);
      });
    }
    if (found != sheets.end()) return *found;
    throw usage_error("{} has no sheet {}. Give --sheet one of {}.", name_, in_quotes(wanted),
                      listed(sheets));
  }

  ZipArchive& archive_;
  const std::string& name_;
  const ReadSettings& settings_;
  std::atomic<uint64_t>* consumed_;
};

}  // namespace

std::unique_ptr<Stream> read_workbook(ZipArchive& archive, const ReadSettings& settings,
                                      std::atomic<uint64_t>* consumed) {
  if (!settings.sheets) {
    throw failure(
        "{} is a workbook or another document, which only run and profile read; use "
        "mrclean run FILE --to tsv | mrclean ...",
        archive.name());
  }
  return Workbook(archive, settings, consumed).read();
}

}  // namespace mrclean
