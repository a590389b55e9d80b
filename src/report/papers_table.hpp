#pragma once

#include "papers/figure.hpp"
#include "report/table.hpp"

namespace aesim {

/// For people, values keep the paper's digits; for programs they are numbers.
Table papers_table(const std::vector<Figure>& figures, Format format);

}  // namespace aesim
