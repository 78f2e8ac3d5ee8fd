# The least that ranks a GWAS of your own: today's GWAS Catalog, open tracks, and no genotypes. See docs/tutorial.md.
#
#     snakemake --cores all --configfile config/rank.yaml --config 'score={mine: my_gwas.tsv.gz}'
#
# These addresses are UNTRIED, and the sizes are estimates. Any address can be replaced by the path of a local copy.
pathvars: {results: results/rank}
build: GRCh37
seed: 1

chains:
  GRCh38: {file: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/liftOver/hg38ToHg19.over.chain.gz, size_gb: 0.001}
  NCBI36: {file: https://hgdownload.soe.ucsc.edu/goldenPath/hg18/liftOver/hg18ToHg19.over.chain.gz, size_gb: 0.001}

reference:
  genes:
    file: https://ftp.ebi.ac.uk/pub/databases/gencode/Gencode_human/release_19/gencode.v19.annotation.gtf.gz
    size_gb: 0.04

classifiers:
  gwas_catalogue:
    hits:
      file: https://ftp.ebi.ac.uk/pub/databases/gwas/releases/latest/gwas-catalog-associations_ontology-annotated-full.zip
      build: GRCh38
      size_gb: 0.07
    controls:
      file:
        - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/database/snpArrayAffy6.txt.gz
        - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/database/snpArrayIllumina1M.txt.gz
        - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/database/snpArrayIlluminaHumanOmni1_Quad.txt.gz
      size_gb: 0.06

annotations:
  context:
    context: true
    tracks:
      splice:
        file: &known_genes https://hgdownload.soe.ucsc.edu/goldenPath/hg19/database/knownGene.txt.gz
        feature: splice
        flank: 5
        size_gb: 0.005
      gene: {file: *known_genes, feature: gene, size_gb: 0.005}
      exon: {file: *known_genes, feature: exon, size_gb: 0.005}
      tss: {file: *known_genes, feature: tss, flank: 1000, size_gb: 0.005}
      dnase:
        file: https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeRegDnaseClustered/wgEncodeRegDnaseClusteredV3.bed.gz
        size_gb: 0.08
      h3k4me1:
        file:
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneGm12878H3k4me1StdPk.broadPeak.gz
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneH1hescH3k4me1StdPk.broadPeak.gz
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneHsmmH3k4me1StdPk.broadPeak.gz
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneHuvecH3k4me1StdPk.broadPeak.gz
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneK562H3k4me1StdPk.broadPeak.gz
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneNhekH3k4me1StdPk.broadPeak.gz
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneNhlfH3k4me1StdPk.broadPeak.gz
        size_gb: 0.02
      h3k4me3:
        file:
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneGm12878H3k4me3StdPk.broadPeak.gz
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneH1hescH3k4me3StdPk.broadPeak.gz
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneHsmmH3k4me3StdPk.broadPeak.gz
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneHuvecH3k4me3StdPk.broadPeak.gz
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneK562H3k4me3StdPk.broadPeak.gz
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneNhekH3k4me3StdPk.broadPeak.gz
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneNhlfH3k4me3StdPk.broadPeak.gz
        size_gb: 0.01
      h3k27ac:
        file:
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneGm12878H3k27acStdPk.broadPeak.gz
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneH1hescH3k27acStdPk.broadPeak.gz
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneHsmmH3k27acStdPk.broadPeak.gz
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneHuvecH3k27acStdPk.broadPeak.gz
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneK562H3k27acStdPk.broadPeak.gz
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneNhekH3k27acStdPk.broadPeak.gz
          - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeBroadHistone/wgEncodeBroadHistoneNhlfH3k27acStdPk.broadPeak.gz
        size_gb: 0.01
      tfbs:
        file: https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeRegTfbsClustered/wgEncodeRegTfbsClusteredV3.bed.gz
        size_gb: 0.08

models: [elastic_net, boosting]
protocols: [held_out]
