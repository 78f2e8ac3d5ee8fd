# Prints running, success or failed for a job's id. Written for Slurm: change the query and the states for another.
case $(squeue --noheader --states all --format %T --jobs "$1" 2>&1) in
    COMPLETED) echo success ;;
    BOOT_FAIL | CANCELLED | DEADLINE | FAILED | NODE_FAIL | OUT_OF_MEMORY | PREEMPTED | TIMEOUT) echo failed ;;
    *"Invalid job id"*) echo failed ;; # it ended too long ago to tell
    *) echo running ;;                 # or the scheduler is too busy to answer
esac
