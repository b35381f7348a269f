#include "plan/synthetic_case.h"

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
    TRY(case_resolve(synthetic->spec, measures ? *measures : scene_measures(synthetic->scene),
                     &synthetic->lattice, &ignored, error));
    synthetic->partition = partition_of(&synthetic->spec->nest, ranks, wishes);
    return STATUS_OK;
}

void synthetic_case_free(SyntheticCase *synthetic)
{
    scene_destroy(synthetic->scene);
    case_destroy(synthetic->spec);
}
