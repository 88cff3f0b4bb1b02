// How do I run a fraud service that takes late events, forgets idle cards, and goes on after it is killed?
#include <mullion/stream.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <queue>
#include <random>
#include <string>
#include <tuple>
#include <vector>

namespace ml = mullion;
namespace fs = std::filesystem;
using namespace std::chrono;

struct Payment {
    seconds time;
    std::size_t id;  // Its place in the log, which a restarted service can read again.
    seconds arrived;
    std::uint64_t card, merchant, cents;

    auto operator<=>(const Payment&) const = default;
};

const auto by_card = ml::partition_by(&Payment::card).order_by(&Payment::time);
const auto by_merchant = ml::partition_by(&Payment::merchant).order_by(&Payment::time);
const ml::Query features{ml::sum(&Payment::cents).over(by_card, ml::trailing_range(10min)),
                         ml::count().over(by_merchant, ml::trailing_range(1min))};

using Answers = std::map<std::size_t, std::tuple<std::optional<std::uint64_t>, std::int64_t>>;

class Service {
public:
    static constexpr seconds patience = 5s;

    /// Goes on from the checkpoint, if there is one.
    Service(fs::path checkpoint, const std::vector<Payment>& log, Answers& answers)
        : checkpoint_(std::move(checkpoint)), log_(log), answers_(answers) {
        std::ifstream in{checkpoint_, std::ios::binary};
        if (!in) return;
        live_.load(in, label);
        in >> now_ >> next_;  // Our own data follows the stream's.
        for (std::size_t id = 0; in >> id;) waiting_.push(log_.at(id));
    }

    [[nodiscard]] seconds now() const { return seconds{now_}; }
    [[nodiscard]] std::size_t keys() const { return live_.partition_count(); }

    /// One second of the service's own clock, which drains the heap even when no event comes.
    void tick() {
        const seconds settled = seconds{++now_} - patience;
        for (; next_ < log_.size() && log_[next_].arrived <= now(); ++next_) {
            if (log_[next_].time >= settled) waiting_.push(log_[next_]);
        }
        for (; !waiting_.empty() && waiting_.top().time <= settled; waiting_.pop())
            answers_[waiting_.top().id] = live_.push(waiting_.top());
        live_.forget_before(settled - 10min, 4);  // No frame reaches that far back, so no answer changes.
        if (now_ % 300 == 0) save();
    }

private:
    static constexpr std::string_view label = "payment features 1";

    /// A rename replaces the old file in one step. To outlast a power cut as well, sync the new one first.
    void save() const {
        const fs::path fresh = checkpoint_.string() + ".new";
        std::ofstream out{fresh, std::ios::binary};
        out.exceptions(std::ios::failbit | std::ios::badbit);
        live_.save(out, label);
        out << now_ << ' ' << next_;
        for (auto rest = waiting_; !rest.empty(); rest.pop()) out << ' ' << rest.top().id;
        out.close();
        fs::rename(fresh, checkpoint_);
    }

    fs::path checkpoint_;
    const std::vector<Payment>& log_;
    Answers& answers_;
    ml::Stream<decltype(features)> live_{features};
    std::priority_queue<Payment, std::vector<Payment>, std::greater<>> waiting_;
    seconds::rep now_ = 0;
    std::size_t next_ = 0;
};

int main() {
    // An hour of payments, two a second. Most arrive within a few seconds, and one in a hundred far too late.
    std::mt19937_64 random{1};  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same log each time.
    std::vector<Payment> log;
    for (std::size_t id = 0; id < 7200; ++id) {
        const seconds arrived{static_cast<seconds::rep>(id / 2 + 1)};
        const seconds delay{static_cast<seconds::rep>(random() % 100 == 0 ? 60 : random() % 5)};
        log.push_back({arrived - delay, id, arrived, id / 4 + random() % 50, random() % 20, random() % 10'000});
    }

    const fs::path checkpoint = fs::temp_directory_path() / ("payments-" + std::to_string(std::random_device{}()));
    Answers answers;
    for (const seconds killed_at : {1000s, 2500s, 3600s + Service::patience}) {
        Service service{checkpoint, log, answers};
        std::cout << "starts at second " << service.now().count();
        while (service.now() < killed_at) service.tick();
        std::cout << ", and is killed at " << killed_at.count() << " holding " << service.keys() << " keys\n";
    }
    fs::remove(checkpoint);

    std::erase_if(log, [](const Payment& payment) { return payment.arrived - payment.time > Service::patience; });
    const auto [spent, visits] = ml::evaluate(features, log);
    Answers expected;
    for (std::size_t i = 0; i < log.size(); ++i) expected[log[i].id] = {spent[i], visits[i]};
    std::cout << answers.size() << " payments came in time, and their answers "
              << (answers == expected ? "are those of evaluate\n" : "are wrong\n");
    return answers == expected ? 0 : 1;
}
