#pragma once

#include <openssl/sha.h>

#include <array>
#include <string_view>

namespace mrclean {

using Sha256Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

Sha256Digest sha256_of(std::string_view text);

// HMAC-SHA-256 with one key, whose part of the work is done once. Any number of threads may share
// one.
class Hmac {
 public:
  explicit Hmac(std::string_view key);

  Sha256Digest of(std::string_view text) const;

 private:
  SHA256_CTX inner_{};
  SHA256_CTX outer_{};
};

}  // namespace mrclean
