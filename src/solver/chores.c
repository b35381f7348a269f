#include "solver/chores.h"

#include "base/clock.h"
#include "solver/hierarchy.h"

static void launch(Hierarchy *hierarchy, int zone, Chore chore)
{
    Tier *tier = &hierarchy->tiers[zone];
    const Level *level = &tier->level;
    const Buffer cues = level->cues.table;
    switch (chore) {
    case CHORE_BULK:
        bulk_launch(&level->bulk, &level->block, PART_INTERIOR, cues, 0);
        break;
    case CHORE_LAYER:
        layer_launch(&level->layer, &level->walls, &level->block, PART_INTERIOR, cues, 0);
        break;
    case CHORE_WALLS:
        walls_launch(&level->walls, &level->block, PART_INTERIOR, cues, 0);
        break;
    case CHORE_FACES:
        faces_fill(&level->faces, &level->block, cues, 0);
        break;
    default:
        relay_deliver(&tier->rim, (RelayInput){tier->rim.source->next, cues, 0});
        relay_deliver(&tier->lining, (RelayInput){level->block.next, cues, 0});
    }
}

void chores_time(Hierarchy *hierarchy, double seconds[CHORE_COUNT])
{
    for (int zone = 0; zone < hierarchy->nest->count; zone++) {
        for (int step = 0; step < nest_substeps(hierarchy->nest, zone); step++) {
            for (Chore chore = 0; chore < (step % 2 ? CHORE_COUNT : CHORE_RELAYS); chore++) {
                const double start = clock_seconds();
                launch(hierarchy, zone, chore);
                device_wait(hierarchy->device, QUEUE_COMPUTE);
                seconds[chore] += clock_seconds() - start;
            }
        }
    }
}
