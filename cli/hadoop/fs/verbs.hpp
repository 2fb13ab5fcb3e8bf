#pragma once

#include "cli/hadoop/fs/call.hpp"

/// Each verb parses its own arguments.
namespace faro::cli::fs_shell {

// listing.cpp
void list(Call& call);
void print_status(Call& call);
void test(Call& call);

// finding.cpp
void find(Call& call);

// sizes.cpp
void disk_usage(Call& call);
void count(Call& call);

// reading.cpp
void concatenate(Call& call);
void decode(Call& call);
void head(Call& call);
void tail(Call& call);

// copying.cpp
void copy(Call& call);
void put(Call& call);
void get(Call& call);
void move_from_local(Call& call);
void move(Call& call);

// joining.cpp
void get_merged(Call& call);
void append(Call& call);

// creating.cpp
void make_folders(Call& call);
void touch_empty(Call& call);
void touch(Call& call);

// attributes.cpp
void change_mode(Call& call);
void set_replication(Call& call);

// removing.cpp
void remove(Call& call);
void remove_folders(Call& call);
void expunge(Call& call);

}  // namespace faro::cli::fs_shell
