#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "codec/streams.hpp"
#include "os/error.hpp"
#include "os/raw_buffer.hpp"

namespace faro::codec {
namespace {

/// Runs one ISA-L call, and advances `in` and `out` past the bytes that it consumed and produced.
template <class State, class Call>
int run(State& state, std::string_view& in, std::span<char>& out, Call call) {
  state.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(in.data()));
  state.avail_in = static_cast<std::uint32_t>(in.size());
  state.next_out = reinterpret_cast<std::uint8_t*>(out.data());
  state.avail_out = static_cast<std::uint32_t>(out.size());
  const int result = call(&state);
  // After damaged data, ISA-L's counts can lie outside the buffers.
  if (result < 0) return result;
  in.remove_prefix(in.size() - std::min<std::size_t>(state.avail_in, in.size()));
  out = out.last(state.avail_out);
  return result;
}

class DeflateEncoder final : public Encoder {
 public:
  explicit DeflateEncoder(DeflateWrapper wrapper) {
    isal_deflate_init(&stream_);
    stream_.gzip_flag = wrapper == DeflateWrapper::gzip ? IGZIP_GZIP : IGZIP_ZLIB;
    stream_.level = 2;
    stream_.level_buf = reinterpret_cast<std::uint8_t*>(tables_.data());
    stream_.level_buf_size = static_cast<std::uint32_t>(tables_.size());
  }

  bool step(std::string_view& in, std::span<char>& out, bool finish) override {
    stream_.end_of_stream = finish ? 1 : 0;
    if (run(stream_, in, out, isal_deflate) != COMP_OK) throw os::Error("ISA-L cannot compress");
    return stream_.internal_state.state == ZSTATE_END;
  }

 private:
  os::RawBuffer tables_{ISAL_DEF_LVL2_DEFAULT};
  isal_zstream stream_;
};

class DeflateDecoder final : public Decoder {
 public:
  explicit DeflateDecoder(DeflateWrapper wrapper) : wrapper_(wrapper) { start(); }

  Result step(std::string_view& in, std::span<char>& out) override {
    if (state_.block_state == ISAL_BLOCK_FINISH) start();
    if (read_ahead_.empty()) return decode(in, out);
    // `read_ahead_` holds no more than a header and a few bits, so a stream cannot end inside it.
    const std::size_t room = out.size();
    const Result result = decode(read_ahead_, out);
    return result == Result::going_on && out.size() == room ? decode(in, out) : result;
  }

  [[nodiscard]] bool holds_input() const override { return !read_ahead_.empty(); }

 private:
  /// ISA-L's bit buffer, with the oldest bit lowest.
  struct Bits {
    std::uint64_t value;
    std::size_t count;
  };

  void start() {
    isal_inflate_init(&state_);
    isal_gzip_header_init(&gzip_header_);
    in_header_ = true;
  }

  // The header is read separately, because isal_inflate() forgets a gzip header's flags between two calls.
  int read_header() {
    if (wrapper_ == DeflateWrapper::gzip) return isal_read_gzip_header(&state_, &gzip_header_);
    isal_zlib_header header{};
    const int result = isal_read_zlib_header(&state_, &header);
    return result == ISAL_DECOMP_OK && header.dict_flag != 0 ? ISAL_NEED_DICT : result;
  }

  Result decode(std::string_view& in, std::span<char>& out) {
    if (in_header_) {
      if (in.empty()) return Result::going_on;
      const int result = run(state_, in, out, [this](inflate_state*) { return read_header(); });
      if (result != ISAL_DECOMP_OK) return result == ISAL_END_INPUT ? Result::going_on : Result::damaged;
      state_.crc_flag = wrapper_ == DeflateWrapper::gzip ? ISAL_GZIP_NO_HDR_VER : ISAL_ZLIB_NO_HDR_VER;
      in_header_ = false;
    }
    const Bits earlier = bits();
    if (run(state_, in, out, isal_inflate) != ISAL_DECOMP_OK) return Result::damaged;
    if (state_.block_state != ISAL_BLOCK_FINISH) return Result::going_on;
    // ISA-L may have taken the first bytes of the next stream into its bit buffer. Version 2.30 leaves them
    // there. Version 2.32 adds them to `avail_in`, even those that came from the input of an earlier call.
    if (state_.avail_in > in.size()) {
      keep_last_bytes(earlier, state_.avail_in - in.size());
    } else {
      keep_last_bytes(bits(), bits().count / 8);
    }
    return Result::stream_ended;
  }

  [[nodiscard]] Bits bits() const {
    return {state_.read_in, static_cast<std::size_t>(state_.read_in_length)};
  }

  void keep_last_bytes(Bits from, std::size_t count) {
    count = std::min(count, from.count / 8);
    for (std::size_t i = 0; i < count; ++i)
      spare_[i] = static_cast<char>(from.value >> (from.count - 8 * (count - i)));
    read_ahead_ = {spare_.data(), count};
  }

  DeflateWrapper wrapper_;
  bool in_header_ = true;
  std::array<char, 8> spare_{};
  std::string_view read_ahead_;
  isal_gzip_header gzip_header_;
  inflate_state state_;
};

}  // namespace

std::unique_ptr<Encoder> deflate_encoder(DeflateWrapper wrapper) {
  return std::make_unique<DeflateEncoder>(wrapper);
}

std::unique_ptr<Decoder> deflate_decoder(DeflateWrapper wrapper) {
  return std::make_unique<DeflateDecoder>(wrapper);
}

}  // namespace faro::codec
