#!/bin/bash
# A run that outlasts the time limit. The job puts itself back in the queue until the run is finished, and
# Slurm does so if a node fails. `touch FOLDER/STOP` ends it with a checkpoint; submit it again to go on.
#   sbatch jobs/long.sbatch CASE FOLDER [OPTION...]
# Fill in and uncomment the account and partition, adjust the sizes, and load your site's modules.
# For GPUs other than NVIDIA's, or for CPUs, give --backend opencl or --backend cpu among the options.
##SBATCH --account=ACCOUNT
##SBATCH --partition=PARTITION
#SBATCH --job-name=squall-long
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=12:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

if (($# < 2)) || [[ $2 == --* ]]; then
    echo 'usage: sbatch long.sbatch CASE FOLDER [OPTION...]' >&2
    exit 2
fi
case_file=$1 folder=$2
shift 2

export CUDA_DEVICE_ORDER=PCI_BUS_ID # number the GPUs as nvidia-smi does
export HWLOC_COMPONENTS=-opencl     # keep OpenCL drivers out of the launcher, which would lose SIGUSR1
export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}

# Squall stops with a checkpoint in time for the limit. The launcher gets 20 s to start it.
end=$(SLURM_TIME_FORMAT=%s squeue --noheader --jobs="$SLURM_JOB_ID" --format=%e) ||
    end=$SLURM_JOB_END_TIME # the controller is busy
[[ $end != NONE ]] || end=$(date --date=next-year +%s)
start=$(date +%s)
wall_time=$((end - start - 20))s

# Some versions of srun do not inherit --cpus-per-task. See `srun --mpi=list` if pmix is missing.
# --wait ends a job that has lost a rank. --kill-on-bad-exit would also hide the status of one that stops.
# timeout ends a segment that overruns, on a slow disk say, while the job can still requeue itself.
status=0
timeout --foreground "$((end - start - 10))" \
    srun --mpi=pmix --cpus-per-task="$OMP_NUM_THREADS" --kill-on-bad-exit=0 --wait=60 \
    "${SQUALL:-squall}" run "$case_file" --backend=cuda --out="$folder" --resume --wall-time="$wall_time" "$@" || status=$?

# A STOP file, or the SIGTERM of scancel, also gives 75, but means that the run is not to go on.
if ((status == 75)) && grep -Eq '^  "stopped_by": "(--wall-time|SIGUSR1)"' <"$folder/summary.json"; then
    scontrol requeue "$SLURM_JOB_ID"
elif ((status == 124)) && (($(stat --format=%Y -- "$folder/checkpoint.nc" || echo 0) >= start)); then
    scontrol requeue "$SLURM_JOB_ID" # only after progress, or it might go on for ever
fi
exit "$status"
