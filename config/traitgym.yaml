# TraitGym (https://github.com/songlab-cal/TraitGym): causal non-coding variants, each with nine matched controls.
#
#     snakemake --cores 8 --configfile config/traitgym.yaml
#
# These addresses are UNTRIED, and the sizes are estimates. Any address can be replaced by the path of a local copy.
pathvars: {results: results/traitgym}
build: GRCh38
seed: 1
chromosomes: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, X]

classifiers:
  mendelian:
    labelled:
      file: &mendelian https://huggingface.co/datasets/songlab/TraitGym/resolve/main/mendelian_traits_matched_9/test.parquet
      size_gb: 0.001
    annotations: [mendelian_cadd, cadd_score]
    metric: auprc_by_chromosome
  complex:
    labelled:
      file: &complex https://huggingface.co/datasets/songlab/TraitGym/resolve/main/complex_traits_matched_9/test.parquet
      size_gb: 0.001
    annotations: [complex_cadd, cadd_score]
    metric: auprc_by_chromosome

# TraitGym's feature files have no positions: their rows follow those of the file listed before them.
# Any other file of its `features` folders can be added in the same way.
annotations:
  mendelian_cadd:
    table:
      file:
        - *mendelian
        - https://huggingface.co/datasets/songlab/TraitGym/resolve/main/mendelian_traits_matched_9/features/CADD.parquet
      size_gb: 0.01
  complex_cadd:
    table:
      file:
        - *complex
        - https://huggingface.co/datasets/songlab/TraitGym/resolve/main/complex_traits_matched_9/features/CADD.parquet
      size_gb: 0.01

# CADD is free for non-commercial use only. Just the rows needed are fetched.
published_scores:
  cadd_score:
    file: https://krishna.gs.washington.edu/download/CADD/v1.7/GRCh38/whole_genome_SNVs.tsv.gz
    remote: true
    size_gb: 0

models: [elastic_net, random_forest, svm]
protocols: [held_out]
