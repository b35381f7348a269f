"""The choice of devices and of the halos' path, on stand-ins for drivers and MPI."""

import json
import re
from pathlib import Path

import pytest
import stubs
import yaml
from harness import SQUALL, changed, devices, execute, require_backend, squall, the_one_message, write_case
from meshes import box, write

BOX = {
    "wind": {"speed": 1},
    "fluid": {"kinematic_viscosity": 0.1},
    "tunnel": {"min": [0, 0, 0], "max": [16, 16, 16], "faces": dict.fromkeys("xyz", "periodic")},
    "grid": {"cell": 1},
    "run": {"steps": 4},
    "output": {"fields": {}, "checkpoint": "never"},
}


def listing(*options, **more):
    return json.loads(squall("devices", "--json", *options, **more).stdout)


def taken(report):
    return report["backend"], [rank["device"] for rank in report["ranks"]]


def run_box(*options, case=BOX, **more):
    return execute(*stubs.preloading("mpi"), SQUALL, "run", write_case(case), "--overwrite", *options, **more)


@pytest.mark.parametrize(
    ("values", "ranks", "reason"),
    [
        ({"gpus": "30"}, 1, "cannot compile for sm_30"),
        ({"driver": 10020}, 1, "too new for a driver of CUDA 10.2"),
        ({"init": 999}, 1, "CUDA_ERROR_UNKNOWN"),
        ({"init_1": 100}, 2, "on rank 1"),
    ],
)
def test_a_job_that_sees_a_gpu_takes_the_cpu_only_if_asked(values, ranks, reason):
    env = stubs.cuda(**values)
    message = the_one_message(run_box(env=env, ranks=ranks, status=4))
    assert reason in message and "--backend cpu" in message
    assert not Path("case.out").exists()
    assert reason in listing(env=env, ranks=ranks)["warnings"][0]
    assert "Backend cpu" in run_box("--backend=cpu", env=env, ranks=ranks).stdout


@pytest.mark.parametrize("result", [34, 100], ids=["the toolkit's stub", "no device"])
def test_a_driver_without_a_gpu_leaves_the_cpu(result):
    assert "Backend cpu" in run_box(env=stubs.cuda(init=result)).stdout


def test_an_unusable_card_is_skipped_with_its_reason():
    env = stubs.cuda(gpus="30,90,0,80")
    report = listing(env=env, ranks=2)
    assert taken(report) == ("cuda", [1, 3])
    assert len(report["warnings"]) == 1 and re.search("skipped cuda device 0 .*sm_30", report["warnings"][0])
    assert "CUDA_ERROR_UNKNOWN" in report["backends"]["cuda"]["devices"][2]["unusable"]
    assert listing("--devices=3", env=env)["warnings"] == []
    assert "sm_30" in the_one_message(squall("devices", "--devices=0", env=env, status=4))


def test_the_refusal_comes_before_what_follows_from_it():
    assert "sm_30" in the_one_message(
        run_box("--devices=1", "--halo=device", env=stubs.cuda(gpus="30,30"), status=4)
    )


def test_opencl_on_the_processor_beside_a_gpu_must_be_asked_for_by_its_platform():
    require_backend("opencl")
    if devices()["opencl"]["devices"][0]["gpu"]:
        pytest.skip("OpenCL has a GPU here")
    env = stubs.cuda()
    Path("lib/libOpenCL.so.1").unlink()
    assert "--platform" in the_one_message(run_box("--backend=opencl", env=env, status=4))
    assert listing("--backend=cuda", "--platform=0", env=env)["warnings"] == []


def test_an_unusable_card_of_another_platform_is_named():
    assert "Stub x: its driver says" in listing(env=stubs.opencl("AMD:x,Intel:i"))["warnings"][0]


def test_opencl_takes_over_from_cuda_with_the_reason():
    stubs.require_built("opencl", "opencl")
    report = listing(env=stubs.cuda(gpus="30", platforms="NVIDIA:p"))
    assert report["backend"] == "opencl" and "sm_30" in report["warnings"][0]


@pytest.mark.parametrize(
    ("gpu", "driver", "chosen"), [(90, 13000, "13.0"), (90, 12040, "12.2"), (70, 13000, "12.2")]
)
def test_the_compiler_suits_both_driver_and_card(gpu, driver, chosen):
    report = listing(env=stubs.cuda("libnvrtc.so.12", gpus=gpu, driver=driver))
    assert report["backend"] == "cuda" and report["ranks"][0]["driver"].endswith(f"NVRTC {chosen}")


def test_the_compiler_of_the_build_finds_its_builtins_off_the_loaders_path():
    stubs.require_built("cuda", "nvrtc")
    loader = Path("/lib64/ld-linux-x86-64.so.2")
    if not loader.exists():
        pytest.skip("the loader is elsewhere on this processor")
    env = stubs.drivers({"libcuda.so.1": "cuda"}) | {"LD_LIBRARY_PATH": "lib"}
    flat = changed(BOX, tunnel={"min": [0, 0], "max": [16, 16], "faces": dict.fromkeys("xy", "periodic")})
    execute(loader, "--inhibit-cache", SQUALL, "run", write_case(flat), "--backend=cuda", env=env)
    assert any(b"\x7fELF" in entry.read_bytes() for entry in Path("cache").iterdir())


@pytest.mark.parametrize(
    ("values", "option", "path"),
    [
        ({"claims": 1, "carries": 1 << 30}, "auto", "device"),
        ({"claims": 1}, "auto", "host"),
        ({"claims": 1, "carries": 4096}, "auto", "host"),
        ({"claims": 1, "carries": 1 << 30, "carries_1": 0}, "auto", "host"),
        ({"claims": 1, "carries": 1 << 30, "gpus": "90", "first_1": 1}, "auto", "host"),
        ({"carries": 1 << 30}, "auto", "host"),
        ({"carries": 1 << 30}, "device", "device"),
    ],
    ids=["aware", "false claim", "short messages", "one rank", "hidden peers", "no claim", "insisted"],
)
def test_halos_leave_the_device_only_where_mpi_carries_them(values, option, path):
    process = run_box(f"--halo={option}", env=stubs.cuda(**{"gpus": "90,90"} | values), ranks=2)
    assert f"halos from {path} memory" in process.stdout
    assert process.stderr.count("the context is alive") == 2


@pytest.mark.parametrize("transport", ["self,vader", "self,tcp"])
def test_device_halos_that_would_crash_are_refused(transport):
    env = stubs.cuda(gpus="90,90", claims=1) | {
        "OMPI_MCA_btl": transport,
        "OMPI_MCA_btl_tcp_if_include": "lo",
    }
    assert "use --halo host" in the_one_message(run_box("--halo=device", env=env, ranks=2, status=2))


def test_the_context_outlives_mpi_in_a_run_that_stops():
    env = stubs.cuda(gpus="90,90", claims=1, carries=1 << 30)
    endless = changed(BOX, run={"steps": 10**9})
    process = run_box("--wall-time=0.001s", case=endless, env=env, ranks=2, status=75)
    assert "the context is alive" in process.stderr and "gone" not in process.stderr


@pytest.mark.parametrize(
    ("platforms", "options", "platform", "device"),
    [
        ("Intel:i,AMD:a", [], 1, 0),
        ("Intel:ip", [], 0, 1),
        ("Mesa:x,Intel:i", [], 1, 0),
        ("Intel:i,AMD:a", ["--platform=intel"], 0, 0),
        ("AMD:a,Other:pp", ["--platform=1", "--devices=1"], 1, 1),
    ],
)
def test_a_discrete_card_comes_first_unless_a_platform_is_named(platforms, options, platform, device):
    report = listing(*options, env=stubs.opencl(platforms))
    assert (taken(report), report["backends"]["opencl"]["platform"]) == (("opencl", [device]), platform)


def test_a_platform_that_is_not_there_is_refused():
    assert "'apple'" in the_one_message(
        squall("devices", "--platform=apple", env=stubs.opencl("AMD:a"), status=2)
    )


@pytest.mark.parametrize(
    ("letter", "second", "is_refused"), [("a", 1, False), ("p", 1, False), ("u", 1, False), ("a", 0, True)]
)
def test_ranks_are_charged_together_only_for_one_gpu(letter, second, is_refused):
    large = changed(BOX, tunnel={"max": [256, 256, 256]})
    process = run_box(case=large, env=stubs.opencl(f"Any:{letter}", first_1=second), ranks=2, status=None)
    assert ("too large for memory" if is_refused else "clCreateContext") in the_one_message(process)


def small_opencl():
    """1 GiB of memory, and a quarter of that in one buffer."""
    require_backend("opencl")
    env = {"POCL_MEMORY_LIMIT": "1"}
    report = listing("--backend=opencl", env=env)["backends"]["opencl"]
    if report["devices"][0]["buffer_limit"] != 1 << 28:
        pytest.skip("only PoCL can be given less memory")
    return env


@pytest.mark.parametrize(
    "changes",
    [
        {"tunnel": {"max": [280, 260, 240]}, "model": {"precision": 16}},
        {"tunnel": {"max": [180, 180, 180]}, "output": {"fields": {"all": {"mean": True}}}},
    ],
    ids=["state", "mean"],
)
def test_the_limit_on_one_buffer_is_known_beforehand(changes):
    env, case = small_opencl(), write_case(changed(BOX, **changes))
    assert "one buffer" in the_one_message(squall("run", case, "--backend=opencl", env=env, status=2))
    plan = json.loads(squall("plan", case, "--backend=opencl", "--json", env=env).stdout)
    assert not plan["fits"] and plan["device_bytes_per_rank"] < 1 << 30
    assert any("in one buffer" in warning for warning in plan["warnings"])


def test_init_keeps_within_the_limit_on_one_buffer():
    env, options = small_opencl(), ["--backend=opencl"]
    mesh = write("cube.obj", box((0, 0, 0), (1, 1, 1)))
    case = yaml.safe_load(squall("init", mesh, "--speed=10", "--budget=9999h", *options, env=env).stdout)
    plan = json.loads(squall("plan", write_case(case), "--json", *options, env=env).stdout)
    assert plan["fits"] and plan["device_bytes_per_rank"] > 1 << 28
