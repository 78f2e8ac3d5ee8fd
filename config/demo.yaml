# The demo: the whole study on a simulated genome with a planted truth. See docs/demo.md.
# A rule writes every file named here, under the name and in the format of the real source.
pathvars: {results: results/demo}
simulated: true
build: GRCh37
seed: 1
chromosomes: [13, 14, 15, 16, 17, 18, 19, 20, 21, 22]

chains:
  GRCh38: resources/demo/hg38ToHg19.over.chain.gz
  NCBI36: resources/demo/hg18ToHg19.over.chain.gz

reference:
  genes: resources/demo/gencode.v19.annotation.gtf.gz
  genotypes: resources/demo/ALL.chr{chrom}.simulated.genotypes.vcf.gz
  samples: resources/demo/integrated_call_samples_simulated.panel
  populations: EUR

classifiers:
  gwas_catalogue:
    hits: {file: resources/demo/gwas-catalog-associations.zip, build: GRCh38}
    added_until: 2014-08-07
    controls:
      - resources/demo/snpArrayAffy6.txt.gz
      - resources/demo/snpArrayIllumina1M.txt.gz
      - resources/demo/snpArrayIlluminaHumanOmni1_Quad.txt.gz
    protocols: [paper, held_out]
  hgmd:
    hits: resources/demo/clinvar.vcf.gz
    controls: resources/demo/ALL.wgs.simulated.sites.vcf.gz
  hgmd_nonexonic:
    hits: resources/demo/hgmd_public.tsv
    controls: resources/demo/ALL.wgs.simulated.sites.vcf.gz

annotations:
  gagliano:
    proxies: true
    tracks:
      splice: {file: resources/demo/knownGene.txt.gz, feature: splice, flank: 5}
      nonsynonymous: {file: resources/demo/snp138Common.txt.gz, where: {16: [missense, nonsense, stop-loss]}}
      dnase: resources/demo/wgEncodeRegDnaseClusteredV3.bed.gz
      gtex_eqtl:
        file: resources/demo/GTEx_Analysis_v7_eQTL.tar.gz
        member: "*.signif_variant_gene_pairs.txt.gz"
      brain_eqtl:
        file: resources/demo/GTEx_Analysis_v7_eQTL.tar.gz
        member: "*Brain_*.signif_variant_gene_pairs.txt.gz"
      gene: {file: resources/demo/knownGene.txt.gz, feature: gene}
      h3k4me1: resources/demo/wgEncodeBroadHistoneK562H3k4me1StdPk.broadPeak.gz
      h3k4me3: resources/demo/wgEncodeBroadHistoneK562H3k4me3StdPk.broadPeak.gz
      h3k27ac:
        - resources/demo/wgEncodeBroadHistoneGm12878H3k27acStdPk.broadPeak.gz
        - resources/demo/wgEncodeBroadHistoneK562H3k27acStdPk.broadPeak.gz
      tfbs: resources/demo/wgEncodeRegTfbsClusteredV3.bed.gz
      mirna: {file: resources/demo/wgRna.txt.gz, where: {10: miRNA}}
      tss: resources/demo/Gencodev10_TSS_May2012.gff.gz
      phylop: resources/demo/hg19.100way.phyloP100way.bw
      phastcons: resources/demo/hg19.100way.phastCons.bw
  gwava:
    gwava: resources/demo/gwava_annotated.csv.gz
  cadd:
    cadd: resources/demo/whole_genome_SNVs_inclAnno.tsv.gz

published_scores:
  gwava_score: resources/demo/gwava_scores.bed.gz

models: [elastic_net, random_forest, svm]
protocols: [paper]

replication:
  simulated_disease:
    earlier: {file: resources/demo/pgc.scz.full.2012-04.txt, build: NCBI36}
    later: resources/demo/daner_PGC_SCZ52_0513a.hq2.gz

score:
  later_gwas:
    file: resources/demo/daner_PGC_SCZ52_0513a.hq2.gz
    discover: true
    locus_gap_bp: 50000  # the simulated chromosomes are short, and their signals close together
    exports: [tabix, polyfun, susie, ldsc, regenie]
    prior_model: hgmd/gagliano/elastic_net
    sample_size: 82315

cohorts:
  simulated_exomes:
    genotypes: resources/demo/cohorts/genotypes.vcf.gz
    phenotypes: resources/demo/cohorts/phenotypes.tsv.gz
    truth: resources/demo/cohorts/truth.tsv
    replicate: replicate
    covariates: [age, sex, smoke]
    prevalence: 0.3
    folds: 3
    splits: 2
    sweeps: 200
    trees: 36
