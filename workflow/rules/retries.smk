# A job is retried with more memory and time, which would not mend a bad input.

from snakemake.jobs import GroupJob, Job

from annorisk.problems import has_problem


def unless_input_is_bad(retries):
    return property(lambda job: 0 if any(map(has_problem, job.log)) else retries.fget(job))


# Snakemake has no hook for this. Its scheduler reads this property once a job has failed.
for _kind in (Job, GroupJob):
    _kind.restart_times = unless_input_is_bad(_kind.restart_times)
