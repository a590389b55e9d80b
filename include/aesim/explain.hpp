#pragma once

#include <string>
#include <vector>

#include "aesim/bits.hpp"
#include "aesim/catalog.hpp"
#include "aesim/error.hpp"

namespace aesim {

/// One message, as a core was given it.
struct Request {
  Mode mode = Mode::ecb;
  bool decrypt = false;
  Bytes key;
  Bytes iv;    ///< CBC's IV, CTR's whole first counter block, or GCM's IV of any length
  Bytes aad;   ///< GCM only
  Bytes text;  ///< the input
};

/// What comes out. An observed GCM response may lack either part, and its tag may be cut short.
struct Response {
  Bytes text;
  Bytes tag;  ///< the one that the core computes, in either direction
};

/// Values that a core may have used by mistake. They are too wide to guess, so only these are
/// tried.
struct Clues {
  std::vector<Bytes> previous_keys;
  std::vector<Bytes> previous_ivs;    ///< or where the last message's chain or counter stopped
  std::vector<Bytes> previous_ghash;  ///< 16 bytes that the last message left in GHASH
  Bytes key_junk;                     ///< what followed the key on a wider bus
  Bytes aad_junk;                     ///< what followed the last byte of a partial block of AAD
  Bytes text_junk;                    ///< and of text
};

/// One way to get exactly the observed response.
struct Diagnosis {
  std::string id;  ///< from the table in docs/explain.md; mistakes made together are joined by '+'
  std::string text;
};

struct Explanation {
  bool match = false;             ///< the observed response is right
  Response expected;              ///< with a whole tag
  std::vector<Diagnosis> causes;  ///< simplest first; none if the cause is unknown
  std::string note;               ///< why the search was narrowed, if it was
};

/// Searches the known mistakes for those that turn the request into the observed response. It
/// names none that could have fitted so few wrong bytes by chance. Throws Error on a bad size.
Explanation explain(const Request& request, const Response& observed, const Clues& clues = {});

}  // namespace aesim
