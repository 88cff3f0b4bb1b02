// One window of a stream: its partitions, each a block of memory that holds a state for every call on that window.
#pragma once

#include <mullion/stream/arrival.hpp>
#include <mullion/stream/checkpoint/archive.hpp>
#include <mullion/stream/key_value.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

namespace mullion::detail::online {

/// The start of such a block. Its keys follow, and then the states.
struct Partition {
    Partition* older = nullptr;
    Partition* newer = nullptr;
    std::uint64_t rows = 0;
    bool stopped = false;    ///< An exception came while it took a row.
    bool rehearsed = false;  ///< `rehearse` has put its last order keys aside.
};

/// A turn in a stream of one window, which brings what the calls would otherwise fetch from there.
struct SoleTurn {
    std::uint64_t serial, number;
    Partition& partition;
    const Arrival& arrival;

    operator Turn() const { return {serial, number}; }
};

/// Leads from the address of the query's row to that of a base class, which an `AnyCall` reads. Null leads nowhere.
struct RowPath {
    const RowPath* outer;
    const void* (*to_base)(const void*);

    static const void* follow(const RowPath* path, const void* row) { return path != nullptr ? path->from(row) : row; }

    [[nodiscard]] MULLION_NOINLINE const void* from(const void* row) const { return to_base(follow(outer, row)); }
};

/// A call that has a state in each partition of its window.
class Tenant {
public:
    virtual void create(Partition& partition) const = 0;
    virtual void destroy(Partition& partition) const noexcept = 0;

    /// Makes the state in `to` that of `from`, or if that is null a new one. Returns about how many rows it holds.
    virtual std::uint64_t assign(Partition& to, Partition* from) const = 0;

    virtual void transfer(Saver& saver, Partition& partition) const = 0;
    virtual void transfer(Loader& loader, Partition& partition) const = 0;

protected:
    ~Tenant() = default;
};

enum class Verdict { fits, out_of_order, stopped };

[[noreturn]] MULLION_COLD inline void refuse_row(Verdict verdict, std::optional<std::size_t> in_range = std::nullopt) {
    if (verdict == Verdict::stopped) {
        fail(ErrorCode::invalid_argument,
             "an exception has left this row's partition incomplete: forget() it, or clear() the stream");
    }
    constexpr std::string_view why = " is out of order: it comes before the last row of its partition";
    if (in_range) fail(ErrorCode::out_of_order, "row ", *in_range, why, ", so no row of the range was taken");
    fail(ErrorCode::out_of_order, "this row", why, ". accepts() tells beforehand");
}

/// All that does not depend on the types of the keys. A row is given by its address, and is taken in two steps, so that
/// every window can refuse it before any has changed: `locate` and then `advance`.
///
/// The partitions form a list from the oldest to the newest. That is the order of a checkpoint, and backward that of
/// `expire`, whose lap therefore ends however fast new keys come.
class Partitions {
public:
    Partition* current = nullptr;  ///< The row's, or null if it is the first with its keys.
    Arrival arrival;
    const Direction direction;     ///< Of the first order key.
    const void* const order_type;  ///< Stands for that key's type.
    std::size_t line = 0;          ///< In a description.

    Partitions(const Partitions&) = delete;
    Partitions& operator=(const Partitions&) = delete;

    [[nodiscard]] std::size_t size() const { return size_; }

    /// Makes room for a state in each block, and returns its offset. There must be no partition yet.
    std::size_t let(const Tenant& tenant, std::size_t bytes, std::size_t alignment) {
        tenants_.push_back(&tenant);
        alignment_ = std::max(alignment_, alignment);
        bytes_ = (bytes_ + alignment - 1) / alignment * alignment + bytes;
        return bytes_ - bytes;
    }

    /// Sets `current`, and changes no partition.
    virtual Verdict locate(Turn turn, const void* row) = 0;

    /// Counts the row that was located in its partition, which it starts if need be, and sets `arrival`.
    virtual void advance(Turn turn, const void* row) = 0;

    void stop_current() const noexcept {
        if (current != nullptr) current->stopped = true;
    }

    /// Makes `current` a copy of what it is. The copy's memory serves the next time too, unless it is large.
    MULLION_NOINLINE void stand_in() {
        if (spare_ == nullptr) spare_ = &create();
        spare_->rows = current != nullptr ? current->rows : 0;
        spare_rows_ = 0;
        for (const Tenant* tenant : tenants_) spare_rows_ = std::max(spare_rows_, tenant->assign(*spare_, current));
        current = spare_;
    }

    void stand_down(bool failed) noexcept {
        if (failed || spare_rows_ > 256) drop_spare();
    }

    /// A range of rows is taken whole or not at all. So each is first rehearsed: it is located, its partition is
    /// started and its order keys become the last, but no call sees it. `rewind` puts those keys back, and then either
    /// `cancel` drops the new partitions, or each row in turn is located again by its `index`.
    virtual Verdict rehearse(Turn turn, const void* row) = 0;
    virtual void rewind() noexcept = 0;
    virtual void relocate(Turn turn, const void* row, std::size_t index) = 0;

    void cancel() noexcept {
        while (newest_ != nullptr && newest_->rows == 0 && !newest_->stopped) remove(*newest_);
        end_range(false);
    }

    /// The caller cannot tell how far a range got, so if it has `failed`, every partition in it is stopped.
    void end_range(bool failed) noexcept {
        for (std::size_t i = 0; failed && i < route_.size(); ++i) route_[i]->stopped = true;
        route_ = Buffer<Partition*>(memory());
    }

    [[nodiscard]] bool has_finished_lap() const { return cursor_ == nullptr; }
    void start_lap() { cursor_ = newest_; }

    /// Goes on with the lap for as much of `budget` as it needs, and drops each partition whose last row comes before
    /// `edge`.
    virtual void expire(const KeyValue& edge, std::size_t& budget) = 0;

    /// The same in one whole lap, which leaves the other where it was.
    void expire_all(const KeyValue& edge) {
        paused_ = std::exchange(cursor_, newest_);
        std::size_t budget = size_;
        const auto resume = [&] { cursor_ = std::exchange(paused_, nullptr); };
        online::guarded([&] { expire(edge, budget); }, resume);
        resume();
    }

    MULLION_NOINLINE void remove(Partition& partition) noexcept {
        unindex(&partition);
        if (cursor_ == &partition) cursor_ = partition.older;
        if (paused_ == &partition) paused_ = partition.older;
        (partition.older != nullptr ? partition.older->newer : oldest_) = partition.newer;
        (partition.newer != nullptr ? partition.newer->older : newest_) = partition.older;
        --size_;
        destroy(partition, tenants_.size());
        drop_spare();
    }

    MULLION_NOINLINE void clear() noexcept {
        unindex(nullptr);
        while (newest_ != nullptr) destroy(*std::exchange(newest_, newest_->older), tenants_.size());
        oldest_ = cursor_ = nullptr;
        size_ = 0;
        drop_spare();
    }

    /// `other` is the same window of another stream of the same query.
    MULLION_NOINLINE void copy(const Partitions& other) {
        for (Partition* from = other.oldest_; from != nullptr; from = from->newer) {
            Partition& to = add_like(*from);
            to.rows = from->rows;
            to.stopped = from->stopped;
            for (std::size_t i = 0; !from->stopped && i < tenants_.size(); ++i) tenants_[i]->assign(to, from);
        }
    }

    /// A stopped partition's states may be half changed, and are never read again, so they are not saved.
    template <class A>
    void transfer(A& archive) {
        Partition* partition = nullptr;
        for (std::uint64_t left = archive.size(size_); left > 0; --left) {
            if constexpr (A::loads) {
                partition = &load_keys(archive);
            } else {
                partition = partition != nullptr ? partition->newer : oldest_;
                save_keys(archive, *partition);
            }
            std::uint64_t rows = partition->stopped ? 0 : partition->rows;
            archive.counts(rows);
            if constexpr (A::loads) {
                partition->rows = rows;
                partition->stopped = rows == 0;
            }
            for (std::size_t i = 0; rows > 0 && i < tenants_.size(); ++i) tenants_[i]->transfer(archive, *partition);
        }
    }

protected:
    /// A block starts with a `Partition` and its keys, of this size and alignment.
    Partitions(Memory* memory, std::size_t bytes, std::size_t alignment, Direction first, const void* first_type)
        : arrival{memory},
          direction(first),
          order_type(first_type),
          route_(memory),
          tenants_(memory),
          bytes_(bytes),
          alignment_(alignment) {}
    ~Partitions() = default;

    [[nodiscard]] Memory* memory() const { return arrival.memory; }

    /// Adds a partition with new states, once `introduce(partition)` has given it its keys and indexed it.
    Partition& add(const auto& introduce) {
        Partition& made = create();
        online::guarded([&] { introduce(made); }, [&] { destroy(made, tenants_.size()); });
        made.older = std::exchange(newest_, &made);
        (made.older != nullptr ? made.older->newer : oldest_) = &made;
        ++size_;
        return made;
    }

    Partition* cursor_ = nullptr;  ///< The next partition of the lap.
    Buffer<Partition*> route_;     ///< That of each row that has been rehearsed.

private:
    virtual Partition& create_keys(void* block) const = 0;
    virtual void destroy_keys(Partition& partition) const noexcept = 0;
    virtual void unindex(Partition* one_or_all) noexcept = 0;
    virtual void save_keys(Saver& saver, const Partition& partition) const = 0;

    /// Each adds a partition, with those keys.
    virtual Partition& load_keys(Loader& loader) = 0;
    virtual Partition& add_like(const Partition& other) = 0;

    MULLION_NOINLINE Partition& create() {
        Partition& made = create_keys(memory()->allocate(bytes_, alignment_));
        std::size_t count = 0;
        online::guarded(
            [&] {
                for (; count < tenants_.size(); ++count) tenants_[count]->create(made);
            },
            [&] { destroy(made, count); });
        return made;
    }

    /// `states` is how many it has.
    MULLION_NOINLINE void destroy(Partition& partition, std::size_t states) noexcept {
        while (states > 0) tenants_[--states]->destroy(partition);
        destroy_keys(partition);
        memory()->deallocate(&partition, bytes_, alignment_);
    }

    void drop_spare() noexcept {
        if (spare_ != nullptr) destroy(*std::exchange(spare_, nullptr), tenants_.size());
    }

    std::pmr::vector<const Tenant*> tenants_;
    std::size_t bytes_;
    std::size_t alignment_;
    Partition* oldest_ = nullptr;
    Partition* newest_ = nullptr;
    Partition* paused_ = nullptr;  ///< `cursor_`, during a whole lap.
    std::size_t size_ = 0;
    Partition* spare_ = nullptr;
    std::uint64_t spare_rows_ = 0;
};

}  // namespace mullion::detail::online
