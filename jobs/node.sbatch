#!/bin/bash
# One node, with one rank for each GPU. It uses mpirun, so it also suits a Slurm without PMIx.
#   sbatch jobs/node.sbatch CASE [OPTION...]
# Fill in and uncomment the account and partition, adjust the sizes, and load your site's modules.
# For GPUs other than NVIDIA's, or for CPUs, give --backend opencl or --backend cpu among the options.
##SBATCH --account=ACCOUNT
##SBATCH --partition=PARTITION
#SBATCH --job-name=squall
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=01:00:00
#SBATCH --open-mode=append
set -euo pipefail

if (($# == 0)); then
    echo 'usage: sbatch node.sbatch CASE [OPTION...]' >&2
    exit 2
fi

export CUDA_DEVICE_ORDER=PCI_BUS_ID # number the GPUs as nvidia-smi does
export HWLOC_COMPONENTS=-opencl     # keep OpenCL drivers out of the launcher, which would lose SIGUSR1
export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}

# Squall stops with a checkpoint in time for the limit. The launcher gets 20 s to start it.
end=$(SLURM_TIME_FORMAT=%s squeue --noheader --jobs="$SLURM_JOB_ID" --format=%e) ||
    end=$SLURM_JOB_END_TIME # the controller is busy
[[ $end != NONE ]] || end=$(date --date=next-year +%s)
wall_time=$((end - $(date +%s) - 20))s

# mpirun takes the shell's place, so `scancel --batch --signal=USR1` reaches the ranks through it.
exec mpirun -n "$SLURM_NTASKS" --bind-to none "${SQUALL:-squall}" run --backend=cuda --wall-time="$wall_time" "$@"
