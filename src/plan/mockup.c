#include "plan/mockup.h"

Status mockup_parse(Mockup *mockup, const char *path, const Text *yaml, Error *error)
{
    Notes unheard = {0};
    TRY(text_check(yaml, error));
    return case_parse(path, yaml->data, (size_t)yaml->length, NULL, 0, &mockup->spec, &unheard, error);
}

Status mockup_resolve(Mockup *mockup, const BodyMeasures *measures, int ranks, SplitWishes wishes,
                      Error *error)
{
    Notes unheard = {0};
    if (!measures)
        TRY(scene_create(mockup->spec, &mockup->scene, &unheard, error));
    TRY(case_resolve(mockup->spec, measures ? *measures : scene_measures(mockup->scene), &mockup->lattice,
                     &unheard, error));
    mockup->partition = partition_of(&mockup->spec->nest, ranks, wishes);
    return STATUS_OK;
}

void mockup_free(Mockup *mockup)
{
    scene_destroy(mockup->scene);
    case_destroy(mockup->spec);
}
