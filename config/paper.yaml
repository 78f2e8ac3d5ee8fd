# The study of Gagliano et al. 2015 (Scientific Reports 5:13373) from its real sources.
#
#     snakemake --cores 8 --configfile config/paper.yaml
#
# These addresses are UNTRIED, and the sizes are estimates. Any address can be replaced by the path of a local copy.
# docs/downloads.md says where a source stands in for one that is gone.
pathvars: {results: results/paper}
build: GRCh37
seed: 1

chains:
  GRCh38: {file: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/liftOver/hg38ToHg19.over.chain.gz, size_gb: 0.001}
  NCBI36: {file: https://hgdownload.soe.ucsc.edu/goldenPath/hg18/liftOver/hg18ToHg19.over.chain.gz, size_gb: 0.001}

reference:
  genes:
    file: https://ftp.ebi.ac.uk/pub/databases/gencode/Gencode_human/release_19/gencode.v19.annotation.gtf.gz
    size_gb: 0.04
  # 1000 Genomes phase 3. The study used phase 1, which is ten times the size.
  genotypes:
    file: https://ftp.1000genomes.ebi.ac.uk/vol1/ftp/release/20130502/ALL.chr{chrom}.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
    size_gb: 15
  samples:
    file: https://ftp.1000genomes.ebi.ac.uk/vol1/ftp/release/20130502/integrated_call_samples_v3.20130502.ALL.panel
    size_gb: 0.001
  populations: EUR

classifiers:
  gwas_catalogue:
    hits:
      file: https://ftp.ebi.ac.uk/pub/databases/gwas/releases/latest/gwas-catalog-associations_ontology-annotated-full.zip
      build: GRCh38
      size_gb: 0.07
    added_until: 2014-08-07
    exclude_pubmed: 25056061 # PGC2, which the replication tests against
    controls:
      file:
        - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/database/snpArrayAffy6.txt.gz
        - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/database/snpArrayIllumina1M.txt.gz
        - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/database/snpArrayIlluminaHumanOmni1_Quad.txt.gz
      size_gb: 0.06
  hgmd: &hgmd
    hits:
      file: resources/manual/hgmd_public.tsv
      obtain: >-
        In BioMart at https://grch37.ensembl.org, choose Human Short Variants and the variant source HGMD-PUBLIC,
        and export variant name, source, chromosome, start, end and alleles as TSV.
        A licensed HGMD VCF or ClinVar's VCF can stand in: see docs/downloads.md.
      size_gb: 0.02
    controls:
      file: https://ftp.1000genomes.ebi.ac.uk/vol1/ftp/release/20130502/ALL.wgs.phase3_shapeit2_mvncall_integrated_v5c.20130502.sites.vcf.gz
      size_gb: 1.5
    controls_within_bp: 1000
  hgmd_nonexonic:
    <<: *hgmd
    exclude_exons: true

annotations:
  gagliano:
    proxies: true
    tracks:
      splice:
        file: &known_genes https://hgdownload.soe.ucsc.edu/goldenPath/hg19/database/knownGene.txt.gz
        feature: splice
        flank: 5
        size_gb: 0.005
      nonsynonymous:
        file: https://hgdownload.soe.ucsc.edu/goldenPath/hg19/database/snp138Common.txt.gz
        where: {16: [missense, nonsense, stop-loss]}
        size_gb: 0.6
      dnase:
        file: https://hgdownload.soe.ucsc.edu/goldenPath/hg19/encodeDCC/wgEncodeRegDnaseClustered/wgEncodeRegDnaseClusteredV3.bed.gz
        size_gb: 0.08
      # GTEx v7 stands in for both eQTL sources of 2013.
      gtex_eqtl: &gtex
        file: https://storage.googleapis.com/adult-gtex/bulk-qtl/v7/single-tissue-cis-qtl/GTEx_Analysis_v7_eQTL.tar.gz
        member: "*.signif_variant_gene_pairs.txt.gz"
        size_gb: 1
      brain_eqtl:
        <<: *gtex
        member: "*Brain_*.signif_variant_gene_pairs.txt.gz"
      gene: {file: *known_genes, feature: gene, size_gb: 0.005}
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
      mirna:
        file: https://hgdownload.soe.ucsc.edu/goldenPath/hg19/database/wgRna.txt.gz
        where: {10: miRNA}
        size_gb: 0.001
      tss:
        file: https://ftp.sanger.ac.uk/pub/resources/software/gwava/v1.0/source_data/encode/Gencodev10_TSS_May2012.gff.gz
        size_gb: 0.003
      phylop: {file: https://hgdownload.soe.ucsc.edu/goldenPath/hg19/phyloP100way/hg19.100way.phyloP100way.bw, size_gb: 9}
      phastcons: {file: https://hgdownload.soe.ucsc.edu/goldenPath/hg19/phastCons100way/hg19.100way.phastCons.bw, size_gb: 5}
  gwava:
    gwava_sources: https://ftp.sanger.ac.uk/pub/resources/software/gwava/v1.0/source_data
  # CADD is free for non-commercial use only. Just the rows needed are fetched, and they bring CADD's own score.
  cadd:
    cadd:
      file: https://krishna.gs.washington.edu/download/CADD/v1.0/whole_genome_SNVs_inclAnno.tsv.gz
      remote: true
      size_gb: 0

published_scores:
  gwava_score:
    file: https://ftp.sanger.ac.uk/pub/resources/software/gwava/v1.0/VEP_plugin/gwava_scores.bed.gz
    size_gb: 0.7

models: [elastic_net, random_forest, svm]
protocols: [paper, held_out]

# The PGC's terms apply to both files: cite them, and do not pass them on.
replication:
  schizophrenia:
    earlier:
      file: resources/manual/pgc.scz.full.2012-04.txt
      build: NCBI36
      obtain: >-
        Download scz2011 from https://pgc.unc.edu/for-researchers/download-results/ and unpack this file from it.
      size_gb: 0.1
    later:
      file: https://ndownloader.figshare.com/files/28570554 # daner_PGC_SCZ52_0513a.hq2.gz
      size_gb: 0.5
