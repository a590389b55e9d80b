// What is said of one block: its times, why it was late, and where it went.
#pragma once

#include <map>

#include "report/table.hpp"
#include "trace/timeline.hpp"
#include "trace/twin.hpp"

namespace aesim::trace {

/// Without `details`, for a table's row, the delays are summed by cause.
Value::Object to_value(const BlockRecord& block, bool details = true);

/// A row for each delay, under the block's times.
Table why_table(const BlockRecord& block);

/// A row for each register and output that a fault reached.
Table spread_table(const Twin& twin);

/// Every value that one block takes, with its keystream's in GCM.
class Journey final : public Listener {
 public:
  Journey(std::int64_t block, Window window, const Twin* twin)
      : block_(block), window_(window), twin_(twin) {}

  void frame(const Frame& frame) override;
  Table table() const;

 private:
  struct Stop {
    Tick tick;
    Place place;
    Bits value, fault;
  };
  struct Path {
    std::vector<Stop> stops;
    std::map<const Field*, Stop> latest;
  };

  void visit(Path& path, Tick tick, const Place& place) const;

  std::int64_t block_;
  Window window_;
  const Twin* twin_;
  Path path_;
  // A keystream block is under way long before its text, so all are kept until theirs arrives.
  std::map<int, Path> keystreams_;
  int message_ = 0;
  std::optional<std::pair<int, int>> own_;  // the block's message and text index, once it is inside
};

}  // namespace aesim::trace
