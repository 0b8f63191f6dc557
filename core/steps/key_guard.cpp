#include "core/steps/key_guard.h"

#include <vector>

#include "core/base/error.h"
#include "core/json/json_text.h"

namespace mrclean {

std::unique_ptr<Step> make_key_guard(KeyGuard guard) {
  return make_step([guard = std::move(guard)](Batch& batch) {
    const Field* objects = batch.text(guard.objects);
    // Most objects repeat the keys of the one before, which need not be judged again.
    std::vector<std::string_view> passed;
    for (const Row row : batch.rows()) {
      if (!is_json_object(objects[row])) continue;
      size_t index = 0;
      for_each_json_item(objects[row].text(), [&](std::string_view key, std::string_view value) {
        if (!guard.minds_empty_values && (value == "null" || value == "{}")) return true;
        if (index == passed.size() || passed[index] != key) {
          const std::string objection = guard.objection(unescape_json(key, batch.arena()));
          if (!objection.empty()) throw Error(ExitStatus::usage, objection);
          passed.resize(index);
          passed.push_back(key);
        }
        ++index;
        return true;
      });
    }
  });
}

}  // namespace mrclean
