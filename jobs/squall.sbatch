#!/bin/bash
# One rank for each GPU. Adjust the sizes, and add your site's account, partition and modules.
#   sbatch jobs/squall.sbatch CASE [OPTION...]
# GPUs are asked for by node, not by task, so that each rank sees all of its node's and can take its own.
#SBATCH --job-name=squall
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=01:00:00
#SBATCH --open-mode=append
set -euo pipefail

if (($# == 0)); then
    echo 'usage: sbatch squall.sbatch CASE [OPTION...]' >&2
    exit 2
fi

export CUDA_DEVICE_ORDER=PCI_BUS_ID # number the GPUs as nvidia-smi does
export HWLOC_COMPONENTS=-opencl     # keep OpenCL drivers out of the launcher
export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}

# Some versions of srun do not inherit --cpus-per-task. See `srun --mpi=list` if pmix is missing.
exec srun --mpi=pmix --cpus-per-task="$OMP_NUM_THREADS" --kill-on-bad-exit=1 "${SQUALL:-squall}" run "$@"
