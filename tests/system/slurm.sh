# A Slurm of one node, until standard input closes. It kills a job that exceeds its memory.
# Run as root: unshare --net --mount --uts bash slurm.sh EMPTY_FOLDER. Clients join it with nsenter.
set -euo pipefail
state=$1

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with only 127.0.0.1, Slurm resolves no name

mkdir "$state"/{etc,controller,node}
cat >"$state/etc/slurm.conf" <<END
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$state/munge
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=1
JobAcctGatherParams=OverMemoryKill
KillWait=2
MessageTimeout=60
MinJobAge=7200
SlurmdParameters=config_overrides
NodeName=localhost CPUs=2 RealMemory=64000
PartitionName=all Nodes=localhost Default=YES
END
# Snakemake hides SLURM_CONF from srun, so the file must be in its usual place. Only this namespace sees it there.
mount --bind "$state/etc" /etc/slurm

wait_for() {
    for _ in {1..120}; do
        eval "$1" && return
        sleep 0.5
    done
    tail "$state"/*.log >&2
    return 1
}

daemons=()
stop() {
    timeout 20 scancel --user root || true
    kill "${daemons[@]}"
    wait
}
trap stop EXIT

(umask 077 && head --bytes 128 /dev/urandom >"$state/munge.key")
munged --foreground --force --socket "$state/munge" --key-file "$state/munge.key" \
    --pid-file "$state/munged.pid" --seed-file "$state/munge.seed" &>"$state/munged.log" &
daemons+=($!)
wait_for '[ -S "$state/munge" ]'
slurmctld -D &>"$state/slurmctld.log" &
daemons+=($!)
slurmd -D &>"$state/slurmd.log" &
daemons+=($!)
wait_for '[ "$(sinfo --noheader --format %T 2>/dev/null)" = idle ]'

echo ready
cat >/dev/null
