# How the Snakemake workflow catalog shows this workflow's usage.
usage:
  mandatory-flags:
    desc: >-
      The workflow runs from a clone or an installed copy, not from a URL: see docs/installation.md.
      Without --configfile it runs a demo on simulated data.
    flags:
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
