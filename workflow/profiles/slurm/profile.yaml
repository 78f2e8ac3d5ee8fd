# Submits the jobs to Slurm. The rules give their own threads, memory and run time. See docs/clusters.md.
executor: slurm
jobs: 100  # submitted at a time
cores: 8  # the most that one submission asks for
local-cores: 4  # downloads at a time, on the submitting node
retries: 2  # with twice and then three times the memory and run time
latency-wait: 60  # seconds for a file to show on a shared file system
keep-going: true

# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition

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
