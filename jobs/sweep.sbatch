#!/bin/bash
# One run for each value of a case key, each on one GPU and in a folder of its own. Tasks count from 0.
#   sbatch --array=0-2 jobs/sweep.sbatch CASE KEY VALUE... [-- OPTION...]
#   sbatch --array=0-2 jobs/sweep.sbatch car.yaml tunnel.turntable 0 5 10
# Submit it again to finish the runs that met the time limit; the others end at once.
# Fill in and uncomment the account and partition, adjust the sizes, and load your site's modules.
# For GPUs other than NVIDIA's, or for CPUs, give --backend opencl or --backend cpu among the options.
##SBATCH --account=ACCOUNT
##SBATCH --partition=PARTITION
#SBATCH --job-name=squall-sweep
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --gpus-per-node=1
#SBATCH --cpus-per-task=8
#SBATCH --time=01:00:00
#SBATCH --open-mode=append
set -euo pipefail

if (($# < 3)) || [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
    echo 'usage: sbatch --array=0-LAST sweep.sbatch CASE KEY VALUE... [-- OPTION...]' >&2
    exit 2
fi
case_file=$1 key=$2 values=()
shift 2
while (($# > 0)) && [[ $1 != -- ]]; do
    values+=("$1")
    shift
done
(($# == 0)) || shift
if ((SLURM_ARRAY_TASK_ID >= ${#values[@]})); then
    echo "task $SLURM_ARRAY_TASK_ID has no value: there are ${#values[@]}, and tasks count from 0" >&2
    exit 2
fi

export CUDA_DEVICE_ORDER=PCI_BUS_ID # number the GPUs as nvidia-smi does
export HWLOC_COMPONENTS=-opencl     # keep OpenCL drivers out of the launcher, which would lose SIGUSR1
export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}

# Squall stops with a checkpoint in time for the limit. The launcher gets 20 s to start it.
end=$(SLURM_TIME_FORMAT=%s squeue --noheader --jobs="${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID" --format=%e) ||
    end=$SLURM_JOB_END_TIME # the controller is busy
[[ $end != NONE ]] || end=$(date --date=next-year +%s)
wall_time=$((end - $(date +%s) - 20))s

# Some versions of srun do not inherit --cpus-per-task. See `srun --mpi=list` if pmix is missing.
# --wait ends a job that has lost a rank. --kill-on-bad-exit would also hide the status of one that stops.
exec srun --mpi=pmix --cpus-per-task="$OMP_NUM_THREADS" --kill-on-bad-exit=0 --wait=60 \
    "${SQUALL:-squall}" run "$case_file" --backend=cuda --set="$key=${values[SLURM_ARRAY_TASK_ID]}" --resume \
    --wall-time="$wall_time" "$@"
