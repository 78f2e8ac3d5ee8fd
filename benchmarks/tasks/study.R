# The Catalogue study with LD under the published protocol: Rscript study.R DATA_FOLDER TRACK...
# Writes auc.tsv and report.pdf.
suppressMessages({library(data.table); library(glmnet); library(ranger); library(e1071); library(pROC); library(ggplot2)})
setDTthreads(1)
set.seed(1)
arguments <- commandArgs(trailingOnly = TRUE)
within_data <- function(...) file.path(arguments[1], ...)
tracks <- arguments[-1]
chromosomes <- 13:22
read_gz <- function(file, ...) fread(cmd = paste("gzip -dc", shQuote(within_data(file))), ...)

pairs <- rbindlist(lapply(chromosomes, function(chrom) {
  system2("plink1.9", stdout = FALSE, c(
    "--bfile", shQuote(within_data("genotypes_1000g_eur", paste0("1000G.EUR.", chrom))), "--maf 0.01 --r2",
    "--ld-window 9999999 --ld-window-kb 1000 --ld-window-r2 0.8 --threads 1 --memory 2000 --out plink"
  ))
  fread("plink.ld", select = c("CHR_A", "BP_A", "BP_B"), col.names = c("chrom", "pos", "proxy"))
}))
pairs <- rbind(pairs, pairs[, .(chrom, pos = proxy, proxy = pos)])

site <- c("chrom", "pos")
catalog <- read_gz("gwas_catalog/gwascatalog_2014-09-08.tsv.gz", quote = "",
  select = c("Chr_id", "pos_hg19", "Pvalue_mlog"), col.names = c(site, "mlog10p"))[chrom %in% chromosomes]
significant <- unique(catalog[mlog10p >= -log10(5e-8) - 1e-9, ..site])
pool <- unique(read_gz("controls/hapmap3_hg19.tsv.gz", select = 2:3, col.names = site)[chrom %in% chromosomes])
hits <- pool[significant, on = site, nomatch = NULL]
tags <- pairs[significant, on = site, nomatch = NULL][, .(chrom, pos = proxy)]
controls <- pool[!catalog, on = site][!tags, on = site][sample(.N, 10 * nrow(hits))]
variants <- rbind(hits[, label := 1], controls[, label := 0])
variants[, row := .I][, test := sample(.N) > 0.6 * .N, by = label]

sites <- rbind(variants[, .(chrom, pos, row, own = 1)],
  pairs[variants, on = site, nomatch = NULL][, .(chrom, pos = proxy, row, own = 0)])
fwrite(sites[order(chrom, pos), .(paste0("chr", chrom), pos - 1L, pos, row, own)], "sites.bed", sep = "\t", col.names = FALSE)
# The tracks' chromosomes are not all in one order, and bedtools is fast on them only once they are.
sorted <- sapply(seq_along(tracks), function(number) {
  rows <- fread(cmd = paste("gzip -dc", shQuote(tracks[number])), select = 1:3, header = FALSE)
  fwrite(rows[V1 %in% paste0("chr", chromosomes)][order(V1, V2)], paste0(number, ".bed"), sep = "\t", col.names = FALSE)
  paste0(number, ".bed")
})
overlaps <- fread(cmd = paste(c("bedtools intersect -sorted -wa -wb -a sites.bed -b", sorted), collapse = " "),
  select = 4:6, col.names = c("row", "own", "track"))
features <- function(found) {
  x <- matrix(0, nrow(variants), length(tracks), dimnames = list(NULL, basename(tracks)))
  x[cbind(found$row, found$track)] <- 1
  x[, apply(x[!variants$test, ], 2, var) > 0]
}
sets <- list(gagliano = features(overlaps), gagliano_own_position = features(overlaps[own == 1]))

y <- variants$label[!variants$test]
ten_folds <- function(y) ave(y, y, FUN = function(rows) sample(rep_len(1:10, length(rows))))
scores_of <- function(x) {
  train <- x[!variants$test, ]
  weights <- ifelse(y == 1, 0.5 / mean(y), 0.5 / mean(1 - y))
  folds <- ten_folds(y)
  sparse <- as(train, "CsparseMatrix")
  nets <- lapply(0:20 / 20, function(alpha) cv.glmnet(sparse, y, weights, foldid = folds, family = "binomial", alpha = alpha))
  net <- nets[[which.min(sapply(nets, function(fit) fit$cvm[fit$index["1se", ]]))]]

  forest <- ranger(x = train, y = factor(y), num.trees = 100, probability = TRUE, oob.error = FALSE,
    importance = "impurity", sample.fraction = rep(mean(y), 2), min.node.size = sum(y) / 5, num.threads = 1)

  rows <- c(which(y == 1), sample(which(y == 0), sum(y)))
  columns <- which(coef(net)[-1] != 0)
  # Left as 0 and 1: on scaled columns, e1071 takes minutes and does not converge at the higher costs.
  even <- train[rows, columns, drop = FALSE]
  line <- function(cost, ...) svm(even, factor(y[rows]), kernel = "linear", scale = FALSE, cost = cost, fitted = FALSE, ...)
  costs <- 10^(-2:2)
  machine <- line(costs[which.max(sapply(costs, function(cost) line(cost, cross = 10)$tot.accuracy))])

  data.table(variants, elastic_net = predict(net, x)[, 1], random_forest = predict(forest, x, num.threads = 1)$predictions[, "1"],
    svm = (x[, columns, drop = FALSE] %*% crossprod(machine$SV, machine$coefs))[, 1])
}
scores <- melt(rbindlist(lapply(sets, scores_of), idcol = "annotations")[test == TRUE],
  measure.vars = c("elastic_net", "random_forest", "svm"), variable.name = "model", value.name = "score")

curves <- scores[, .(curve = list(roc(label, score, levels = 0:1, direction = "<")), hits = sum(label)), by = .(annotations, model)]
areas <- curves[, c(hits = hits, setNames(as.list(ci.auc(curve[[1]], method = "bootstrap")), c("auc_low", "auc", "auc_high"))),
  by = .(annotations, model)]
fwrite(areas, "auc.tsv", sep = "\t")

pdf("report.pdf")
print(ggplot(areas, aes(auc, model, xmin = auc_low, xmax = auc_high)) + geom_pointrange() + facet_wrap(~annotations))
print(ggroc(setNames(curves$curve, paste(curves$annotations, curves$model))))
print(ggplot(scores, aes(factor(label), score)) + geom_violin() + facet_grid(model ~ annotations, scales = "free"))
invisible(dev.off())
