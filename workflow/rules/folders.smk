# What a run does to its folders before any job. A workflow that imports this one as a module keeps Snakemake's ways.

from annorisk.config.inputs import check_before_run, users_files
from annorisk.runs.leftovers import OUTDATED, Leftovers
from annorisk.runs.locks import ResourcesTurn, claim_results
from annorisk.runs.pairing import check_pairing, renew_pairing

RESOURCES = Path(study.pathvars.resources)

# Both must come before the jobs are planned, which is before `onstart`.
if workflow.is_main_process and workflow.modifier.is_main_snakefile():
    try:
        check_pairing(RESULTS)
    except InputError as error:
        refuse(error)
    if not workflow.output_settings.dryrun:
        RESOURCES_TURN = ResourcesTurn(RESOURCES, logger.warning)


def outputs_of(jobs):
    return [str(file) for job in jobs for file in job.output]


def prepare_folders():
    dag, to_run = workflow.dag, list(workflow.dag.needrun_jobs())
    claim_results(RESULTS, on_cluster=workflow.non_local_exec)
    renew_pairing(RESULTS)
    if not workflow.touch:
        tidy_results(planned=outputs_of(dag.jobs), remade=outputs_of(to_run))
    check_before_run(study, outputs_of(to_run))

    builders = [job for job in to_run if any(Path(file).is_relative_to(RESOURCES) for file in job.output)]
    # Simulated files have fixed names, and a study with another seed would write them anew.
    awaited = to_run if study.simulated and (SIMULATED_FILES or study.cohorts) else builders
    RESOURCES_TURN.end_when(lambda: all(map(dag.finished, awaited)))


def tidy_results(planned, remade):
    leftovers = Leftovers(RESULTS, planned, remade)
    leftovers.withdraw_report()
    leftovers.remove_partial_files()
    is_whole_study = str(rules.report_page.output.page) in planned
    if is_whole_study and leftovers.move_outdated(users_files(study)):
        logger.warning(f"Results that the config no longer asks for are now in {RESULTS / OUTDATED}")
    leftovers.save()
