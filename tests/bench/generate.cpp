// Writes one of the benchmark's inputs to standard output. The same arguments give the same bytes.

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>

#include "tests/bench/exported_rows.h"

namespace mrclean {
namespace {

constexpr int customer_count = 650'000;

class Generator : public ExportedRows {
 public:
  using RowWriter = void (Generator::*)();

  Generator(uint64_t seed, int cities) : ExportedRows(seed), cities_(cities) {}

  void write(RowWriter row, uint64_t bytes) {
    for (uint64_t written = 0; written < bytes; written += text_.size()) {
      text_.clear();
      (this->*row)();
      ++rows_;
      if (std::fwrite(text_.data(), 1, text_.size(), stdout) != text_.size()) break;
    }
    if (std::fflush(stdout) != 0 || std::ferror(stdout)) throw std::runtime_error("cannot write");
  }

  void bike() {
    constexpr std::array streets = {"Grand", "Broadway", "Lincoln Park", "Mission", "Union",
                                    "Main",  "5th",      "Cedar",        "Market",  "Harbor View"};
    const int null_station = random_.percent(3) ? random_.below(2) : -1;
    const int month = random_.between(1, 12);
    const int day = random_.between(1, 28);
    const int start = random_.below(23 * 60);
    put("{}", rows_ + 1);
    for (int minute : {start, start + random_.between(2, 59)}) {
      put("\t{}/{}/2017 {}:{:02}", month, day, minute / 60, minute % 60);
    }
    put("\t{}", random_.between(1, 200'000));
    for (int station = 0; station < 2; ++station) {
      if (station == null_station) {
        put("\t{}", station == 0 ? "NA" : "");
        continue;
      }
      put("\t{} St at ", random_.pick(streets));
      put("{} ", random_.pick(streets));
      put("{}", random_.between(1, 9));
    }
    const int city = random_.skewed(cities_);
    put("\t{}", place_name(city));
    const int longitude = 100'000'000 + city % 40 * 500'000 + random_.below(200'000);
    const int latitude = 22'000'000 + city % 40 * 400'000 + random_.below(200'000);
    for (int reach : {0, 40'000}) {
      for (int origin : {longitude, latitude}) {
        const int millionths = origin + random_.between(-reach, reach);
        put("\t{}.{:06}", millionths / 1'000'000, millionths % 1'000'000);
      }
    }
    put("\n");
  }

  void weather() {
    constexpr std::array skies = {"晴", "阴", "霾", "多云", "小雨", "中雪", "雷阵雨", "多云转晴"};
    constexpr std::array winds = {"无持续风向 3-4级", "北风 微风", "东北风 2级", "西南风 4-5级"};
    // A record follows from its number, so any earlier one can be repeated.
    const bool repeat = records_ > 0 && random_.percent(25);
    Random record(seed_ + (repeat ? random_.next() % records_ : records_++));
    put(R"({{"date":" {})", record.between(1991, 2020));
    put(".{}", record.between(1, 12));
    put(".{}", record.between(1, 28));
    const int low = record.below(25);
    put(R"(","temp":" {}-{})", low, low + record.below(12));
    put(R"(","city":"{})", place_name(record.below(2000)));
    put(R"(","weather":" {})", record.pick(skies));
    put(R"(","wind":" {}"}})"
        "\n",
        record.pick(winds));
  }

  void lines() {
    constexpr std::array names = {"zhangsan", "lisi", "wangwu", "zhaoliu", "BLU"};
    constexpr std::array months = {"jan", "feb", "march", "april", "may"};
    const int kind = random_.below(100);
    if (kind >= 5) {
      put("{}{} ", kind < 20 ? " " : "", random_.pick(names));
      put("{} ", random_.below(3000));
      put("{} ", random_.below(1000));
      put("{}", random_.pick(months));
    }
    put("\n");
  }

  void ncdc() {
    const int station = random_.below(500);
    const int year = random_.between(1901, 2020);
    put("0029{:06}99999{}", 10'000 + station * 1970, year);
    put("{:02}", random_.between(1, 12));
    put("{:02}", random_.between(1, 28));
    put("{:02}004", random_.below(24));
    put("+{:05}+{:06}FM-12+{:04}99999V020", 20'000 + station * 97, station * 311, station * 3);
    put("{:02}01N", random_.below(36));
    put("{:04}19999999N0000001N9", random_.below(200));
    // Few readings come near the extremes, so that a lost row can change a maximum.
    const int spread = random_.skewed(600);
    const int tenths = 100 + random_.between(-spread, spread);
    const int kind = random_.below(100);
    put("{:+05}{}", kind < 3 ? 9999 : tenths, kind < 3 ? 9 : kind < 5 ? 2 : 1);
    put("+99999{:05}1ADDGF108991999999999999999999\n", random_.between(9700, 10'400));
  }

  void phone() {
    constexpr std::array carriers = {"移动", "联通", "电信"};
    const int prefix = random_.between(130, 179);
    const int city = random_.below(400);
    put("{0}\t{0}{1:04}\t", prefix, random_.below(10'000));
    put("{}\t{}\t{}\t", place_name(city % 31), place_name(city), carriers[prefix % 3]);
    put("{:06}\t{:04}\t{}\n", 10'000 + city * 2000, 310 + city, 110'000 + city * 1000);
  }

  void orders() {
    constexpr std::array categories = {"books", "garden", "toys",  "kitchen",
                                       "audio", "sports", "tools", "office"};
    constexpr std::array products = {"Starter kit", "Gift box",  "Spare part",
                                     "Travel case", "Twin pack", R"("Refill, large")"};
    constexpr std::array statuses = {"delivered", "delivered", "shipped", "paid", "cancelled"};
    if (rows_ == 0) put("id,date,customer,city,category,product,status,quantity,price\n");
    put("{},2024-{:02}", rows_ + 1, random_.between(1, 12));
    put("-{:02}", random_.between(1, 28));
    put(",C{:06}", random_.below(500'000));
    put(",{}", place_name(random_.skewed(300)));
    put(",{}", random_.pick(categories));
    put(",{}", random_.pick(products));
    put(",{}", random_.pick(statuses));
    put(",{}", 1 + random_.skewed(12));
    const int cents = 99 + random_.skewed(50'000);
    put(",{}.{:02}\n", cents / 100, cents % 100);
  }

  // A tenth of the rows repeat an earlier one.
  void sales() {
    constexpr std::array products = {"Starter kit", "Gift box", "Spare part", "Travel case",
                                     R"("Refill, large")"};
    constexpr std::array statuses = {"delivered", "delivered", "shipped", "paid", "cancelled"};
    constexpr std::array domains = {"example.org", "example.com", "mail.example.net"};
    if (rows_ == 0) put("id,at,customer,email,phone,city,product,status,quantity,price\n");
    const uint64_t number =
        records_ > 0 && random_.percent(10) ? random_.next() % records_ : records_++;
    Random record(seed_ + number);
    put("{},", number + 1);
    put_time(record);
    const int customer = record.below(customer_count);
    put(",C{:06},{}{}@{}", customer, word_for(customer % 8000), customer % 97,
        domains[customer % 3]);
    put(",{}{:03}{}{:04}", customer % 4 == 0 ? "(555) " : "555-", customer / 1000,
        customer % 4 == 0 ? ' ' : '-', customer * 7 % 10'000);
    put(",{}", place_name(record.skewed(300)));
    put(",{}", record.pick(products));
    put(",{}", record.pick(statuses));
    put(",{}", 1 + record.skewed(12));
    const int cents = 99 + record.skewed(50'000);
    put(",{}.{:02}\n", cents / 100, cents % 100);
  }

  void customers() {
    constexpr std::array tiers = {"basic", "silver", "gold"};
    if (rows_ == 0) put("customer,name,tier\n");
    put("C{:06},{}", rows_, word_for(random_.below(160'000)));
    put(",{}\n", random_.pick(tiers));
  }

  // One for each id of the sales, in another order than theirs.
  void parcels() {
    constexpr std::array carriers = {"post", "courier", "freight"};
    constexpr uint64_t shuffled_bits = 0x5'A5A5;
    if (rows_ == 0) put("id,carrier,tracking,grams\n");
    put("{},{}", (rows_ * 7919 % (1U << 20) ^ shuffled_bits) + (rows_ >> 20 << 20),
        random_.pick(carriers));
    put(",{:016X}", random_.next());
    put(",{}\n", 50 + random_.skewed(20'000));
  }

  void readings() {
    if (rows_ == 0) put("station,t\n");
    put("{}", word_for(400 + 379 * random_.below(413)));
    const int tenths = random_.between(-300, 450);
    put(",{}{}.{}\n", tenths < 0 ? "-" : "", std::abs(tenths) / 10, std::abs(tenths) % 10);
  }

  // A wide table: the units of a product that one shop sold in each month.
  void months() {
    constexpr int month_count = 12;
    if (rows_ == 0) put("id,city,m1,m2,m3,m4,m5,m6,m7,m8,m9,m10,m11,m12\n");
    put("{},{}", rows_ + 1, place_name(random_.skewed(300)));
    for (int month = 0; month < month_count; ++month) put(",{}", random_.skewed(100'000));
    put("\n");
  }

  void reviews() {
    if (rows_ == 0) put("id,stars,author,text\n");
    put("{},{}", rows_ + 1, random_.between(1, 5));
    put(",{},\"", word_for(random_.below(100'000)));
    put_words(random_.between(5, 40), R"("")", "\n");
    put("\"\n");
  }

  void events() {
    constexpr std::array kinds = {"view", "view", "click", "purchase"};
    put(R"({{"id":{},"at":")", rows_ + 1);
    put_time(random_);
    put(R"(","kind":"{}")", random_.pick(kinds));
    const int user = random_.below(customer_count);
    put(R"(,"user":{{"id":{},"name":"{}","geo":{{"city":"{}","lat":{}.{:03}5}}}})", user,
        word_for(user), place_name(user % 300), user % 60, user % 997);
    put(R"(,"tags":[)");
    for (int tags = random_.below(4); tags > 0; --tags)
      put(R"("{}"{})", word_for(random_.below(50)), tags > 1 ? "," : "");
    put(R"(],"text":")");
    put_words(random_.between(2, 12), R"(\")", R"(\n)");
    put(R"(","ok":{}}})"
        "\n",
        random_.percent(90));
  }

  void log() {
    constexpr std::array agents = {
        "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0", "curl/8.5.0",
        "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
        "Chrome/126.0 Safari/537.36"};
    constexpr std::array statuses = {200, 200, 200, 200, 301, 304, 404, 500};
    const int visitor = random_.skewed(100'000);
    put("10.{}.{}.{} - - ", visitor >> 16, visitor >> 8 & 255, visitor & 255);
    put("[{:02}/Mar/2024:{:02}:{:02}:{:02} +0100] ", 1 + rows_ / 86'400 % 28, rows_ / 3600 % 24,
        rows_ / 60 % 60, rows_ % 60);
    put("\"{} ", random_.percent(90) ? "GET" : "POST");
    put("/{}", word_for(random_.below(40)));
    put("/{}.html HTTP/1.1\"", word_for(random_.skewed(50'000)));
    put(" {}", statuses[random_.below(statuses.size())]);
    put(" {}", random_.skewed(200'000));
    put(" \"{}\" \"{}\"\n", random_.percent(50) ? "-" : "https://example.org/start",
        agents[visitor % 3]);
  }

  void prose() {
    put_words(random_.between(4, 20), "\"", ". ");
    put("\n");
  }

 private:
  void put_time(Random& random) {
    put("2024-{:02}", random.between(1, 12));
    put("-{:02}", random.between(1, 28));
    const int second = random.below(86'400);
    put("T{:02}:{:02}:{:02}{}", second / 3600, second / 60 % 60, second % 60,
        second % 3 == 0 ? "+02:00" : "-05:00");
  }

  // A few words are very common. Some stand in quotes, or begin a line.
  void put_words(int count, std::string_view quote, std::string_view line_break) {
    for (int i = 0; i < count; ++i) {
      std::string word = word_for(random_.skewed(1 + random_.skewed(1 + random_.skewed(100'000))));
      if (i == 0) word[0] = static_cast<char>(word[0] - 'a' + 'A');
      const int kind = random_.below(100);
      put("{}{}{}{}",
          i == 0     ? ""
          : kind < 1 ? line_break
          : kind < 8 ? ", "
                     : " ",
          kind > 97 ? quote : "", word, kind > 97 ? quote : "");
    }
  }

  int cities_;
  uint64_t records_ = 0;
};

const std::map<std::string_view, Generator::RowWriter> kinds{
    {"bike", &Generator::bike},         {"weather", &Generator::weather},
    {"lines", &Generator::lines},       {"ncdc", &Generator::ncdc},
    {"phone", &Generator::phone},       {"orders", &Generator::orders},
    {"sales", &Generator::sales},       {"customers", &Generator::customers},
    {"readings", &Generator::readings}, {"reviews", &Generator::reviews},
    {"events", &Generator::events},     {"log", &Generator::log},
    {"prose", &Generator::prose},       {"months", &Generator::months},
    {"parcels", &Generator::parcels},   {"portal", &Generator::portal},
    {"ledger", &Generator::ledger},     {"aligned", &Generator::aligned},
    {"notes", &Generator::notes}};

}  // namespace
}  // namespace mrclean

int main(int argc, char** argv) try {
  if (argc != 4 && argc != 5) throw std::invalid_argument("wrong number of arguments");
  mrclean::Generator generator(std::stoull(argv[3]), argc == 5 ? std::stoi(argv[4]) : 40);
  generator.write(mrclean::kinds.at(argv[1]), std::stoull(argv[2]));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr,
               "bench_generate: %s\n"
               "usage: bench_generate KIND BYTES SEED [BIKE_CITIES]\n",
               error.what());
  return 1;
}
