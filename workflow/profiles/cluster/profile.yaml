# Submits the jobs with a command of yours. The rules give their own threads, memory and run time. See docs/clusters.md.
executor: cluster-generic
jobs: 100  # submitted at a time
cores: 8  # the most that one submission asks for
local-cores: 4  # downloads at a time, on the submitting node
retries: 2  # with twice and then three times the memory and run time
latency-wait: 60  # seconds for a file to show on a shared file system
keep-going: true

# Give your scheduler's commands, as these do Slurm's. Without the second, a job that is killed is waited for forever.
# cluster-generic-submit-cmd: sbatch --parsable -c {threads} --mem {resources.mem_mb} -t {resources.runtime}
# cluster-generic-status-cmd: sh profiles/cluster/status.sh
# cluster-generic-cancel-cmd: scancel

# Short jobs share a submission. None needs another's output, or the group would be sized before that file exists.
groups:
  index_track: indexes
  declare_files: declarations
  draw_controls: controls
  unite_sets: unions
  fit_baseline: baselines
  take_published_score: baselines
  evaluate_classifier: evaluations
  evaluate_replication: evaluations
  report_classifier: sections
  report_replication: sections
  report_scores: sections
  report_cohort: sections
group-components:
  indexes: 20
  declarations: 20
  controls: 10
  unions: 10
  baselines: 10
  evaluations: 10
  sections: 20
