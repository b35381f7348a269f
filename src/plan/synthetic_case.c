#include "plan/synthetic_case.h"

#include "plan/shells.h"

Status synthetic_case_parse(SyntheticCase *synthetic, const char *path, const Text *yaml, Error *error)
{
    Notes ignored = {0};
    TRY(text_check(yaml, error));
    return case_parse(path, yaml->data, (size_t)yaml->length, NULL, 0, &synthetic->spec, &ignored, error);
}

Status synthetic_case_resolve(SyntheticCase *synthetic, const BodyMeasures *measures, int ranks,
                              SplitRequest wishes, Error *error)
{
    Notes ignored = {0};
    if (!measures)
        TRY(scene_create(synthetic->spec, &synthetic->scene, &ignored, error));
    TRY(measures ? case_resolve(synthetic->spec, *measures, &synthetic->lattice, &ignored, error)
                 : shells_resolve_case(NULL, synthetic->spec, synthetic->scene, &synthetic->lattice, &ignored,
                                       error));
    return partition_create(&synthetic->partition, NULL, synthetic->spec, synthetic->scene, ranks, wishes,
                            error);
}

void synthetic_case_free(SyntheticCase *synthetic)
{
    partition_free(&synthetic->partition);
    scene_destroy(synthetic->scene);
    case_destroy(synthetic->spec);
}
