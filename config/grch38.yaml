# The same questions on GRCh38 and today's open data. Nothing has to be fetched by hand.
#
#     snakemake --cores 8 --configfile config/grch38.yaml
#
# These addresses are UNTRIED, and the sizes are estimates. Any address can be replaced by the path of a local copy.
pathvars: {results: results/grch38}
build: GRCh38
seed: 1

chains:
  GRCh37: {file: https://hgdownload.soe.ucsc.edu/goldenPath/hg19/liftOver/hg19ToHg38.over.chain.gz, size_gb: 0.001}

reference:
  genes: &genes
    file: https://ftp.ebi.ac.uk/pub/databases/gencode/Gencode_human/release_47/gencode.v47.basic.annotation.gtf.gz
    size_gb: 0.04
  genotypes:
    file: https://ftp.1000genomes.ebi.ac.uk/vol1/ftp/data_collections/1000_genomes_project/release/20181203_biallelic_SNV/ALL.chr{chrom}.shapeit2_integrated_v1a.GRCh38.20181129.phased.vcf.gz
    size_gb: 12
  samples:
    file: https://ftp.1000genomes.ebi.ac.uk/vol1/ftp/release/20130502/integrated_call_samples_v3.20130502.ALL.panel
    size_gb: 0.001
  populations: EUR

classifiers:
  gwas_catalogue:
    hits:
      file: https://ftp.ebi.ac.uk/pub/databases/gwas/releases/latest/gwas-catalog-associations_ontology-annotated-full.zip
      size_gb: 0.07
    controls:
      file:
        - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/database/snpArrayAffy6.txt.gz
        - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/database/snpArrayIllumina1M.txt.gz
        - https://hgdownload.soe.ucsc.edu/goldenPath/hg19/database/snpArrayIlluminaHumanOmni1_Quad.txt.gz
      build: GRCh37
      size_gb: 0.06
    annotations: [tracks_with_proxies, cadd]
  clinvar: &clinvar
    hits: {file: https://ftp.ncbi.nlm.nih.gov/pub/clinvar/vcf_GRCh38/clinvar.vcf.gz, size_gb: 0.2}
    controls:
      file: https://ftp.1000genomes.ebi.ac.uk/vol1/ftp/data_collections/1000_genomes_project/release/20181203_biallelic_SNV/ALL.wgs.shapeit2_integrated_v1a.GRCh38.20181129.sites.vcf.gz
      size_gb: 1
    controls_within_bp: 1000
    # Only population variants have proxies or are listed as eQTLs, which would give the label away.
    annotations: [tracks, cadd]
  clinvar_nonexonic:
    <<: *clinvar
    exclude_exons: true

annotations:
  tracks:
    tracks: &tracks
      gene: {<<: *genes, feature: gene}
      coding: {<<: *genes, feature: cds}
      splice: {<<: *genes, feature: splice, flank: 5}
      tss: {<<: *genes, feature: tss, flank: 1000}
      dnase: {file: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/database/wgEncodeRegDnaseClustered.txt.gz, size_gb: 0.08}
      tfbs:
        file: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/encRegTfbsClustered/encRegTfbsClusteredWithCells.hg38.bed.gz
        size_gb: 0.15
      # ENCODE's candidate regulatory elements, by their class.
      promoter: &elements
        file: https://downloads.wenglab.org/Registry-V4/GRCh38-cCREs.bed
        where: {6: PLS}
        size_gb: 0.13
      enhancer: {<<: *elements, where: {6: [pELS, dELS]}}
      ctcf: {<<: *elements, where: {6: CA-CTCF}}
      mirna: {file: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/database/wgRna.txt.gz, where: {10: miRNA}, size_gb: 0.001}
      phylop: {file: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/phyloP100way/hg38.phyloP100way.bw, size_gb: 10}
      phastcons: {file: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/phastCons100way/hg38.phastCons100way.bw, size_gb: 6}
  tracks_with_proxies:
    proxies: true
    tracks:
      <<: *tracks
      nonsynonymous:
        file: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/database/snp151Common.txt.gz
        where: {16: [missense, nonsense, stop-loss]}
        size_gb: 0.8
      gtex_eqtl: &gtex
        file: https://storage.googleapis.com/adult-gtex/bulk-qtl/v8/single-tissue-cis-qtl/GTEx_Analysis_v8_eQTL.tar
        member: "*.signif_variant_gene_pairs.txt.gz"
        size_gb: 1.6
      brain_eqtl:
        <<: *gtex
        member: "*Brain_*.signif_variant_gene_pairs.txt.gz"
  # CADD is free for non-commercial use only. Just the rows needed are fetched, and they bring CADD's own score.
  cadd:
    cadd:
      file: https://krishna.gs.washington.edu/download/CADD/v1.7/GRCh38/whole_genome_SNVs_inclAnno.tsv.gz
      remote: true
      size_gb: 0

models: [elastic_net, random_forest, svm]
protocols: [held_out]
