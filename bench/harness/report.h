// Markdown tables, printed a row at a time as the figures come in.
#pragma once

#include <string>
#include <vector>

namespace gai::bench {

using Row = std::vector<std::string>;

void print_heading(const std::string& caption, const Row& titles);
void print_row(const Row& row);

std::string time_text(double seconds);
std::string ratio_text(double ratio);
std::string count_text(size_t count);

}  // namespace gai::bench
