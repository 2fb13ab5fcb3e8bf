#pragma once

#include <iterator>
#include <stdexcept>
#include <string>

#include "faro/job_definition.hpp"
#include "faro/writable.hpp"

/// The classes that a job's own code derives from. Each task makes its own objects, and each run of a
/// combiner a new one. Any exception fails the attempt, and is shown to the user.
namespace faro {

/// A task's settings, counters and progress, and where its records go.
template <class Key, class Value>
class Emitter : public TaskContext {
 public:
  Emitter(RecordSink& sink, TaskContext& task) : sink_(sink), task_(task) {}

  /// Copies the record.
  [[gnu::always_inline]] void emit(const Key& key, const Value& value) {
    const std::size_t value_size = Writable<Value>::size(value);
    if constexpr (std::is_same_v<Key, std::string_view>) {
      // The size of a short key needs no arithmetic.
      if (is_short_and_padded(key) && batch_.fits(1 + short_size + value_size)) [[likely]] {
        write(write_short(batch_.add_fitting(1 + key.size(), value_size), key), value);
        return;
      }
    }
    const std::size_t key_size = Writable<Key>::size(key);
    char* out = nullptr;
    if (batch_.fits(key_size + value_size)) [[likely]] {
      out = batch_.add_fitting(key_size, value_size);
    } else {
      flush();
      out = batch_.add(key_size, value_size);
    }
    write(write(out, key), value);
  }

  /// Passes on what was emitted. faro calls it when the stage ends.
  void flush() {
    if (!batch_.empty()) sink_.write(batch_);
    batch_.clear();
  }

  [[nodiscard]] std::optional<std::string> find(std::string_view key) const final { return task_.find(key); }
  [[nodiscard]] bool is_from_site(std::string_view key) const final { return task_.is_from_site(key); }
  void increment(std::string_view group, std::string_view counter, std::int64_t amount) final {
    task_.increment(group, counter, amount);
  }
  void set_status(std::string_view message) final { task_.set_status(message); }
  void progress() final { task_.progress(); }

 protected:
  /// Records that RecordBatch::padding bytes after `bytes` are readable, until the next call.
  void note_padded(std::string_view bytes) { padded_ = bytes; }

 private:
  static constexpr std::size_t short_size = 16;

  [[nodiscard]] std::size_t offset_in_padded(std::string_view text) const {
    return reinterpret_cast<std::uintptr_t>(text.data()) - reinterpret_cast<std::uintptr_t>(padded_.data());
  }

  [[nodiscard]] bool is_short_and_padded(std::string_view text) const {
    return text.size() <= short_size && offset_in_padded(text) < padded_.size();
  }

  /// A short piece of the input line, such as a word, is copied with one fixed-size memcpy. The extra bytes
  /// come from the input's padding, and land past the end of the field.
  [[gnu::always_inline]] char* write_short(char* out, std::string_view text) const {
    const std::size_t offset = offset_in_padded(text);
    *out = static_cast<char>(text.size());
    std::memcpy(out + 1, padded_.data() + offset, short_size);
    return out + 1 + text.size();
  }

  template <class T>
  [[gnu::always_inline]] char* write(char* out, const T& field) const {
    if constexpr (std::is_same_v<T, std::string_view>) {
      if (is_short_and_padded(field)) return write_short(out, field);
    }
    return Writable<T>::write(out, field);
  }

  RecordSink& sink_;
  TaskContext& task_;
  std::string_view padded_;
  RecordBatch batch_;
};

template <class KeyIn, class ValueIn, class KeyOut, class ValueOut>
class Mapper {
 public:
  class Context : public Emitter<KeyOut, ValueOut> {
   public:
    Context(RecordSource& input, RecordSink& output, TaskContext& task)
        : Emitter<KeyOut, ValueOut>(output, task), input_(input), pads_values_(input.pads_values()) {}

    /// Moves to the next record, which invalidates views of the current one. False at the end.
    bool next() {
      if (++index_ >= records_.size()) {
        records_ = input_.next();
        index_ = 0;
      }
      this->note_padded(pads_values_ && !records_.empty() ? records_[index_].value : std::string_view());
      return !records_.empty();
    }
    [[nodiscard]] KeyIn key() const { return parse<KeyIn>(records_[index_].key); }
    [[nodiscard]] ValueIn value() const { return parse<ValueIn>(records_[index_].value); }

   private:
    RecordSource& input_;
    bool pads_values_;
    std::span<const Record> records_;
    std::size_t index_ = 0;
  };

  static StageTypes types() {
    return {{type_of<KeyIn>(), type_of<ValueIn>()}, {type_of<KeyOut>(), type_of<ValueOut>()}};
  }

  virtual ~Mapper() = default;
  virtual void setup(Context& /*context*/) {}
  /// Views in `key` and `value` are valid until the call returns.
  virtual void map(KeyIn key, ValueIn value, Context& context) = 0;
  virtual void cleanup(Context& /*context*/) {}
  virtual void run(Context& context) {
    setup(context);
    while (context.next()) map(context.key(), context.value(), context);
    cleanup(context);
  }
};

/// The values of one group, read once, in a range-for or with next(). A view is valid until the next value is
/// read.
template <class Key, class Value>
class GroupValues {
 public:
  struct Iterator {
    GroupValues* values;
    bool more;

    Value operator*() const { return values->value(); }
    void operator++() { more = values->next(); }
    bool operator==(std::default_sentinel_t /*end*/) const { return !more; }
  };

  explicit GroupValues(GroupSource& source) : source_(source) {}

  Iterator begin() { return {this, next()}; }
  [[nodiscard]] std::default_sentinel_t end() const { return {}; }

  /// Moves to the group's next record. False after the last.
  bool next() {
    ended_ = !has_record() || (batch_.starts_group[next_] != 0 && !at_start_);
    if (ended_) return false;
    at_start_ = false;
    ++next_;
    return true;
  }
  [[nodiscard]] Value value() const { return parse<Value>(batch_.records[next_ - 1].value); }
  /// The current record's own key, which in a secondary sort differs from the group's first.
  [[nodiscard]] Key key() const { return parse<Key>(batch_.records[next_ - 1].key); }

  /// Remembers the current value or, before any was read, the first. A large group is kept on disk.
  void mark() {
    if (ended_) throw std::logic_error("mark() was called after the last value of a group");
    source_.mark(at_start_ ? next_ : next_ - 1);
    marked_ = true;
  }
  /// Makes the marked value the next one again.
  void reset() {
    if (!marked_) throw std::logic_error("reset() was called without a mark() in the same group");
    source_.reset();
    batch_ = source_.next();
    next_ = 0;
    at_start_ = true;
    ended_ = false;
  }

  /// Skips what is left of this group, and returns the serialised key of the next. Null after the last.
  const std::string_view* next_group() {
    while (next()) {
    }
    marked_ = ended_ = false;
    at_start_ = has_record();
    return at_start_ ? &batch_.records[next_].key : nullptr;
  }

 private:
  bool has_record() {
    if (next_ == batch_.records.size()) [[unlikely]] {
      batch_ = source_.next();
      next_ = 0;
    }
    return !batch_.records.empty();
  }

  GroupSource& source_;
  GroupSource::Batch batch_;
  std::size_t next_ = 0;
  /// The next record belongs to this group, even if its `starts_group` flag is set.
  bool at_start_ = false;
  bool ended_ = false;
  bool marked_ = false;
};

template <class KeyIn, class ValueIn, class KeyOut, class ValueOut>
class Reducer {
 public:
  using Values = GroupValues<KeyIn, ValueIn>;

  class Context : public Emitter<KeyOut, ValueOut> {
   public:
    Context(GroupSource& input, RecordSink& output, TaskContext& task)
        : Emitter<KeyOut, ValueOut>(output, task), values_(input) {}

    /// Moves to the next group. False at the end.
    bool next() {
      const std::string_view* const key = values_.next_group();
      if (key != nullptr) key_.assign(*key);
      return key != nullptr;
    }
    /// The group's first key. A view is valid for the whole group.
    [[nodiscard]] KeyIn key() const { return parse<KeyIn>(key_); }
    Values& values() { return values_; }

   private:
    Values values_;
    std::string key_;
  };

  static StageTypes types() {
    return {{type_of<KeyIn>(), type_of<ValueIn>()}, {type_of<KeyOut>(), type_of<ValueOut>()}};
  }

  virtual ~Reducer() = default;
  virtual void setup(Context& /*context*/) {}
  virtual void reduce(KeyIn key, Values& values, Context& context) = 0;
  virtual void cleanup(Context& /*context*/) {}
  virtual void run(Context& context) {
    setup(context);
    while (context.next()) reduce(context.key(), context.values(), context);
    cleanup(context);
  }
};

/// A combiner runs on sorted records any number of times, or not at all. It must not change a key.
template <class Key, class Value>
using Combiner = Reducer<Key, Value, Key, Value>;

/// A combiner or reducer that is one associative and commutative function of two values. As a combiner of
/// values with a `Writable<Value>::fixed_size`, such as numbers, it runs in a hash table before any sorting.
template <class Key, class Value>
class Fold : public Combiner<Key, Value> {
 public:
  using Folded = Value;

  [[nodiscard]] virtual Value fold(Value total, Value value) const = 0;

  void setup(typename Fold::Context& /*context*/) final {}
  void cleanup(typename Fold::Context& /*context*/) final {}
  void reduce(Key key, typename Fold::Values& values, typename Fold::Context& context) final {
    static_assert(!std::is_same_v<Value, std::string_view> && !std::is_same_v<Value, Bytes>,
                  "a total outlives the record that it came from, so fold std::string instead");
    values.next();
    Value total = values.value();
    while (values.next()) total = fold(std::move(total), values.value());
    context.emit(key, total);
  }
};

template <class Key, class Value>
class Partitioner {
 public:
  virtual ~Partitioner() = default;
  /// From 0 to `partitions` - 1.
  virtual std::int32_t partition(Key key, Value value, std::int32_t partitions) = 0;

  std::int32_t partition_of(const Record& record, std::int32_t partitions) {
    return partition(parse<Key>(record.key), parse<Value>(record.value), partitions);
  }
  static RecordTypes types() { return {type_of<Key>(), type_of<Value>()}; }
};

/// An order for sorting or grouping. Several threads may call it at once.
template <class Key>
class Comparator : public KeyOrder {
 public:
  /// Whether `left` comes before `right`. Two keys are equal if neither comes before the other.
  [[nodiscard]] virtual bool less(Key left, Key right) const = 0;

  [[nodiscard]] int compare(std::string_view left, std::string_view right) const final {
    const Key first = parse<Key>(left);
    const Key second = parse<Key>(right);
    return less(first, second) ? -1 : static_cast<int>(less(second, first));
  }
  static RecordTypes types() { return {type_of<Key>(), nullptr}; }
};

}  // namespace faro
