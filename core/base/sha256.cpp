// OpenSSL's newer interface, EVP, allocates for each text, and would link and start most of the
// library. These older functions are only the hash itself.
#define OPENSSL_SUPPRESS_DEPRECATED

#include "core/base/sha256.h"

#include <algorithm>

namespace mrclean {
namespace {

using Block = std::array<unsigned char, SHA256_CBLOCK>;

Sha256Digest finish(SHA256_CTX context, const void* bytes, size_t size) {
  Sha256Digest digest;
  SHA256_Update(&context, bytes, size);
  SHA256_Final(digest.data(), &context);
  return digest;
}

SHA256_CTX begin_with(Block key, unsigned char pad) {
  for (unsigned char& byte : key) byte ^= pad;
  SHA256_CTX context;
  SHA256_Init(&context);
  SHA256_Update(&context, key.data(), key.size());
  return context;
}

}  // namespace

Sha256Digest sha256_of(std::string_view text) {
  SHA256_CTX context;
  SHA256_Init(&context);
  return finish(context, text.data(), text.size());
}

// RFC 2104 defines the two pads, and says that a key longer than a block is hashed first.
Hmac::Hmac(std::string_view key) {
  constexpr unsigned char inner_pad = 0x36;
  constexpr unsigned char outer_pad = 0x5C;
  Block block{};
  if (key.size() > block.size()) {
    std::ranges::copy(sha256_of(key), block.begin());
  } else {
    std::ranges::copy(key, block.begin());
  }
  inner_ = begin_with(block, inner_pad);
  outer_ = begin_with(block, outer_pad);
}

Sha256Digest Hmac::of(std::string_view text) const {
  const Sha256Digest inner = finish(inner_, text.data(), text.size());
  return finish(outer_, inner.data(), inner.size());
}

}  // namespace mrclean
