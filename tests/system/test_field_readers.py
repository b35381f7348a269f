"""Field files in the programs that people open them with."""

import importlib
import os
import subprocess
import sys

import cases
import numpy as np
import pytest
from harness import changed, run, unavailable

CENTRE = [0.5, 0.25, -0.125]
CASE = changed(
    cases.SPHERE,
    bodies={"ball": {"sphere": {"centre": CENTRE, "diameter": 1}}},
    run={"steps": 30},
    output={"fields": {"mean": {}, "film": {"every": 0.04, "variables": ["ux", "p", "q_criterion"]}}},
)
FILES = ["result.out/mean.nc", "result.out/film.nc"]


def need(module):
    try:
        return importlib.import_module(module)
    except ImportError as error:
        unavailable("readers", str(error))


def test_xarray_finds_the_body_where_it_is():
    xarray = need("xarray")
    end = run(CASE).summary["time"]
    for path in FILES:
        with xarray.open_dataset(path) as file:
            last = file.sel(time=end)
            assert [float(last[axis].where(last.solid).mean()) for axis in "xyz"] == pytest.approx(CENTRE)
            assert last.ux.isel(x=0).mean() == pytest.approx(CASE["wind"]["speed"], rel=0.05)


def test_vtk_finds_the_body_where_it_is():
    netcdf, support = need("vtkmodules.vtkIONetCDF"), need("vtkmodules.util.numpy_support")
    pipeline = need("vtkmodules.vtkCommonExecutionModel").vtkStreamingDemandDrivenPipeline
    results = run(CASE)
    for path in FILES:
        reader = netcdf.vtkNetCDFCFReader()
        reader.SetFileName(path)
        reader.UpdateInformation()
        times = reader.GetOutputInformation(0).Get(pipeline.TIME_STEPS())
        expected = results.fields(os.path.basename(path))
        assert list(times) == list(expected["time"])
        reader.UpdateTimeStep(times[-1])
        image = reader.GetOutput()
        p, solid = (support.vtk_to_numpy(image.GetPointData().GetArray(name)) for name in ("p", "solid"))
        assert image.GetClassName() == "vtkImageData"
        assert np.mean([image.GetPoint(i) for i in np.flatnonzero(solid)], axis=0) == pytest.approx(CENTRE)
        np.testing.assert_array_equal(p, expected["p"].ravel())


def test_the_files_follow_cf(tmp_path):
    """They use no standard names, area types or regions, so the checker's tables of those may be empty."""
    need("cfchecker.cfchecks")
    run(CASE)
    table = tmp_path / "empty.xml"
    table.write_text(
        "<t><version_number>0</version_number><date>-</date><last_modified>-</last_modified></t>"
    )
    tables = [word for flag in "sar" for word in (f"-{flag}", table)]
    for path in FILES:
        command = [sys.executable, "-m", "cfchecker.cfchecks", "-v", "1.8", *tables, path]
        said = subprocess.run(command, capture_output=True, text=True, check=False)
        assert "ERRORS detected: 0\nWARNINGS given: 0" in said.stdout, said.stdout + said.stderr
