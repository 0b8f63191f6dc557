#include "core/output/extensions.h"

#include <algorithm>
#include <array>

#include "core/base/error.h"

namespace mrclean {
namespace {

struct ForeignFormat {
  std::string_view extensions;  // each followed by a space
  std::string_view what;
  std::string_view command;
};

constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {".parquet .pq ", "Parquet",
     R"(mrclean ... -o out.csv && duckdb -c "COPY 'out.csv' TO 'out.parquet'")"},
    {".orc .avro .arrow .feather .h5 .hdf5 .pkl .pickle .rds .sav .dta .sas7bdat ", "binary tables",
     R"(mrclean ... -o out.csv, and then convert that, as with pandas: read_csv("out.csv").to_orc("out.orc"))"},
    {".xlsx .xls .xlsm .xlsb .ods ", "workbooks",
     "mrclean ... --to excel-csv -o out.csv && soffice --convert-to xlsx out.csv"},
    {".sqlite .sqlite3 .db .duckdb ", "databases",
     "mrclean ... -o out.csv && sqlite3 out.db '.import --csv out.csv t'"},
    {".zip .7z .rar ", "archives", "mrclean ... -o out.csv && zip out.zip out.csv"},
    {".tar .tgz .tbz2 .txz ", "archives", "mrclean ... -o out.csv && tar caf out.tgz out.csv"},
    {".bz2 ", "bzip2", "mrclean ... | bzip2 >out.bz2"},
    {".xz .lzma ", "xz", "mrclean ... | xz >out.xz"},
    {".lz4 ", "lz4", "mrclean ... | lz4 >out.lz4"},
    {".gzip .zstd .z .zz .deflate .br .snappy .sz .lzo .lz ", "this compression",
     "mrclean ... -o out.gz, or -o out.zst"},
});

}  // namespace

std::string compression_of(std::string_view path) {
  const std::string extension = extension_of(path);
  return !path.ends_with('/') && (extension == ".gz" || extension == ".zst") ? extension : "";
}

std::string format_extension_of(std::string_view path) {
  return extension_of(path.substr(0, path.size() - compression_of(path).size()));
}

void refuse_foreign_format(std::string_view path) {
  const std::string extension = format_extension_of(path);
  for (const auto& [extensions, what, command] : foreign_formats) {
    if (extension.empty() || extensions.find(extension + ' ') == extensions.npos) continue;
    throw usage_error("mrclean writes text, not {}, so the name {} would mislead. To make one: {}",
                      what, in_quotes(path), command);
  }
}

}  // namespace mrclean
