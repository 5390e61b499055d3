import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.cjk.CJKWidthFilter;
import org.apache.lucene.analysis.ja.JapaneseBaseFormFilter;
import org.apache.lucene.analysis.ja.JapaneseTokenizer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.analysis.synonym.SynonymGraphFilter;
import org.apache.lucene.analysis.synonym.SynonymMap;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LogDocMergePolicy;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import org.apache.lucene.util.QueryBuilder;

/**
 * Lucene MODE FILTERS SYNONYMS TEXTS [QUERIES]: prints the tokens of each text or, given queries, the numbers of the
 * texts that each finds as a phrase. MODE is kuromoji's, and FILTERS are Elasticsearch's names with commas between them.
 */
public class Lucene {
  private static final PrintStream OUTPUT = new PrintStream(System.out, true, StandardCharsets.UTF_8);

  public static void main(String[] arguments) throws Exception {
    JapaneseTokenizer.Mode mode = JapaneseTokenizer.Mode.valueOf(arguments[0].toUpperCase());
    List<String> filters = List.of(arguments[1].split(","));
    SynonymMap synonyms = null;
    if (filters.contains("synonym_graph")) {
      // As in Elasticsearch, the file is analysed by what stands before its filter.
      Analyzer before = analyzer(mode, filters.subList(0, filters.indexOf("synonym_graph")), null);
      SolrSynonymParser parser = new SolrSynonymParser(true, true, before);
      parser.parse(Files.newBufferedReader(Path.of(arguments[2])));
      synonyms = parser.build();
    }
    Analyzer analyzer = analyzer(mode, filters, synonyms);
    List<String> texts = Files.readAllLines(Path.of(arguments[3]));
    if (arguments.length > 4) {
      search(analyzer, texts, Files.readAllLines(Path.of(arguments[4])));
    } else {
      analyze(analyzer, texts);
    }
  }

  private static void analyze(Analyzer analyzer, List<String> texts) throws Exception {
    for (String text : texts) {
      StringJoiner tokens = new StringJoiner("\t");
      try (TokenStream stream = analyzer.tokenStream("text", text)) {
        CharTermAttribute term = stream.addAttribute(CharTermAttribute.class);
        stream.reset();
        while (stream.incrementToken()) {
          tokens.add(term.toString());
        }
        stream.end();
      }
      OUTPUT.println(tokens);
    }
  }

  private static void search(Analyzer analyzer, List<String> texts, List<String> queries) throws Exception {
    Directory directory = new ByteBuffersDirectory();
    IndexWriterConfig inOrder = new IndexWriterConfig(analyzer).setMergePolicy(new LogDocMergePolicy());
    try (IndexWriter writer = new IndexWriter(directory, inOrder)) {
      for (String text : texts) {
        writer.addDocument(List.of(new TextField("text", text, Field.Store.NO)));
      }
    }
    IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(directory));
    for (String text : queries) {
      Query query = new QueryBuilder(analyzer).createPhraseQuery("text", text);
      StringJoiner hits = new StringJoiner("\t");
      if (query != null) {
        for (ScoreDoc hit : searcher.search(query, searcher.count(query) + 1).scoreDocs) {
          hits.add(Integer.toString(hit.doc));
        }
      }
      OUTPUT.println(hits);
    }
  }

  private static Analyzer analyzer(JapaneseTokenizer.Mode mode, List<String> filters, SynonymMap synonyms) {
    return new Analyzer() {
      @Override
      protected TokenStreamComponents createComponents(String field) {
        Tokenizer tokenizer = new JapaneseTokenizer(null, true, mode);
        TokenStream stream = tokenizer;
        for (String name : filters) {
          stream = switch (name) {
            case "kuromoji_baseform" -> new JapaneseBaseFormFilter(stream);
            case "cjk_width" -> new CJKWidthFilter(stream);
            case "lowercase" -> new LowerCaseFilter(stream);
            case "synonym_graph" -> new SynonymGraphFilter(stream, synonyms, false);
            default -> throw new IllegalArgumentException("unknown filter " + name);
          };
        }
        return new TokenStreamComponents(tokenizer, stream);
      }
    };
  }
}
