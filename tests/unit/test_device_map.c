/* The map from ranks to devices, on simulated nodes. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "base/memory.h"
#include "base/sizes.h"
#include "run/device_map.h"

enum { MOST_RANKS = 4096, MOST_ON_NODE = 16 };

/* GPUs are named by letters. */
typedef struct {
    const char *seen[MOST_ON_NODE]; /* by each rank */
    const char *taken;              /* by each rank */
    Sharing sharing;
} Node;

static const Node nodes[] = {
    {{"abcd", "abcd", "abcd", "abcd"}, "abcd", SHARING_NONE},
    {{"abcd", "abcd", "abcd"}, "abc", SHARING_NONE},
    {{"abcdefgh"}, "a", SHARING_NONE},
    {{"ab", "ab", "ab", "ab", "ab"}, "ababa", SHARING_TOO_FEW_GPUS},
    {{"c", "a", "d", "b"}, "cadb", SHARING_NONE}, /* each sees only its own, as device 0 */
    {{"a", "a", "b", "b"}, "aabb", SHARING_TOO_FEW_GPUS},
    {{"ab", "ab", "cd", "cd"}, "abcd", SHARING_NONE}, /* each sees those of its socket */
    {{"ab", "cd", "ab", "cd"}, "acbd", SHARING_NONE},
    {{"ab", "ab", "ab", "cd"}, "abac", SHARING_BESIDE_IDLE_GPU},
};

static DeviceList list_of(const char *letters)
{
    DeviceList list = {.count = (int)strlen(letters)};
    for (int i = 0; i < list.count; i++)
        list.items[i] = (DeviceInfo){.identity = {[15] = (uint8_t)letters[i]}, .index = i, .is_gpu = true};
    return list;
}

/* Returns the node's ranks. */
static int assert_device_map(const Node *node, const RunConfig *config, int first_rank,
                             RankDevice *rank_devices)
{
    const int count = (int)strlen(node->taken);
    static DeviceList lists[MOST_ON_NODE];
    DeviceView views[MOST_ON_NODE];
    for (int i = 0; i < count; i++) {
        lists[i] = list_of(node->seen[i]);
        views[i] = device_map_view(&lists[i]);
    }
    for (int i = 0; i < count; i++) {
        Error error;
        rank_devices[i] = (RankDevice){.rank = first_rank + i, .node = first_rank};
        assert_int_equal(device_map_take(views, i, &lists[i], BACKEND_CUDA, config, &rank_devices[i], &error),
                         STATUS_OK);
        assert_int_equal(rank_devices[i].device.identity[15], node->taken[i]);
        assert_int_equal(node->seen[i][rank_devices[i].device.index], node->taken[i]);
    }
    int64_t worst = SHARING_NONE;
    for (int i = 0; i < count; i++)
        worst = size_max(worst, device_map_sharing(rank_devices, count, &lists[i]));
    assert_int_equal(worst, node->sharing);
    return count;
}

static void thousands_of_ranks_are_mapped_on_unlike_nodes(void **state)
{
    (void)state;
    static RankDevice rank_devices[MOST_RANKS + MOST_ON_NODE];
    int ranks = 0, gpus_taken = 0;
    for (int i = 0; ranks < MOST_RANKS; i++) {
        const Node *node = &nodes[i % COUNT_OF(nodes)];
        ranks += assert_device_map(node, &(RunConfig){0}, ranks, &rank_devices[ranks]);
        for (int letter = 'a'; letter <= 'z'; letter++)
            gpus_taken += strchr(node->taken, letter) != NULL;
    }
    /* Identities repeat from node to node, as they do where a driver gives only the bus address. */
    int distinct = 0;
    for (int rank = 0; rank < ranks; rank++) {
        int first = 0;
        while (!device_map_same_device(&rank_devices[first], &rank_devices[rank]))
            first++;
        distinct += first == rank;
    }
    assert_int_equal(distinct, gpus_taken);
}

static void named_devices_are_taken_in_turn(void **state)
{
    (void)state;
    RankDevice rank_devices[MOST_ON_NODE];
    const RunConfig two = {.devices = {3, 1}, .device_count = 2}, first = {.device_count = 1};
    assert_device_map(&(Node){{"abcd", "abcd"}, "db", SHARING_NONE}, &two, 0, rank_devices);
    assert_device_map(&(Node){{"abcd", "abcd", "abcd"}, "dbd", SHARING_BESIDE_IDLE_GPU}, &two, 0,
                      rank_devices);
    assert_device_map(&(Node){{"ab", "ab"}, "aa", SHARING_BESIDE_IDLE_GPU}, &first, 0, rank_devices);
    assert_device_map(&(Node){{"b", "a"}, "ba", SHARING_NONE}, &first, 0, rank_devices);
}

static void a_named_device_that_a_rank_cannot_see_is_refused(void **state)
{
    (void)state;
    const DeviceList list = list_of("c");
    const DeviceView view = device_map_view(&list);
    const RunConfig config = {.devices = {0, 1}, .device_count = 2};
    RankDevice rank_device = {.host = "n7"};
    Error error;
    assert_int_equal(device_map_take(&view, 0, &list, BACKEND_CUDA, &config, &rank_device, &error),
                     STATUS_BAD_INPUT);
    assert_non_null(strstr(error.message, "--devices names 1, but the last cuda device on n7 is 0"));
}

static void ranks_on_one_processor_share_no_gpu(void **state)
{
    (void)state;
    const RankDevice rank_devices[2] = {{.rank = 0}, {.rank = 1}};
    assert_true(device_map_same_device(&rank_devices[0], &rank_devices[1]));
    assert_int_equal(device_map_sharing(rank_devices, 2, &(DeviceList){.count = 1}), SHARING_NONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thousands_of_ranks_are_mapped_on_unlike_nodes),
        cmocka_unit_test(named_devices_are_taken_in_turn),
        cmocka_unit_test(a_named_device_that_a_rank_cannot_see_is_refused),
        cmocka_unit_test(ranks_on_one_processor_share_no_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
