import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.core.WhitespaceTokenizer;
import org.apache.lucene.analysis.ja.JapaneseTokenizer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.analysis.synonym.SynonymGraphFilter;
import org.apache.lucene.analysis.synonym.SynonymMap;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** Analyze whitespace|kuromoji SYNONYMS TEXT: prints the tokens of each line of TEXT, with tabs between them. */
public class Analyze {
  public static void main(String[] arguments) throws Exception {
    SolrSynonymParser parser = new SolrSynonymParser(true, true, analyzer(arguments[0], null));
    parser.parse(Files.newBufferedReader(Path.of(arguments[1])));
    Analyzer analyzer = analyzer(arguments[0], parser.build());
    PrintStream output = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    for (String line : Files.readAllLines(Path.of(arguments[2]))) {
      StringJoiner tokens = new StringJoiner("\t");
      try (TokenStream stream = analyzer.tokenStream("text", line)) {
        CharTermAttribute term = stream.addAttribute(CharTermAttribute.class);
        stream.reset();
        while (stream.incrementToken()) {
          tokens.add(term.toString());
        }
        stream.end();
      }
      output.println(tokens);
    }
  }

  private static Analyzer analyzer(String name, SynonymMap synonyms) {
    return new Analyzer() {
      @Override
      protected TokenStreamComponents createComponents(String field) {
        Tokenizer tokenizer = name.equals("kuromoji")
            ? new JapaneseTokenizer(null, true, JapaneseTokenizer.Mode.NORMAL)
            : new WhitespaceTokenizer();
        TokenStream stream = synonyms == null ? tokenizer : new SynonymGraphFilter(tokenizer, synonyms, false);
        return new TokenStreamComponents(tokenizer, stream);
      }
    };
  }
}
