import java.io.BufferedReader;
import java.io.InputStreamReader;
import org.camunda.bpm.impl.juel.ExpressionFactoryImpl;
import org.camunda.bpm.impl.juel.SimpleContext;
import org.camunda.bpm.impl.juel.jakarta.el.ExpressionFactory;

/**
 * Camunda 7's JUEL as the second opinion on the Java expression language. Each line in has an
 * expression, and after tabs the literals that a, b and c hold. Each line out is its value as JSON.
 */
public class El {
    static final ExpressionFactory FACTORY = new ExpressionFactoryImpl();

    static Object evaluate(String expression, SimpleContext context) {
        return FACTORY.createValueExpression(context, expression, Object.class).getValue(context);
    }

    public static void main(String[] arguments) {
        new BufferedReader(new InputStreamReader(System.in)).lines().forEach(line -> {
            String[] fields = line.split("\t");
            SimpleContext context = new SimpleContext();
            for (int index = 1; index < fields.length; index++) {
                Object value = evaluate("${" + fields[index] + "}", context);
                context.setVariable("abc".substring(index - 1, index), FACTORY.createValueExpression(value, Object.class));
            }
            try {
                Object value = evaluate(fields[0], context);
                boolean isQuoted = value instanceof String || value instanceof Double number && !Double.isFinite(number);
                System.out.println("{\"value\": " + (isQuoted ? "\"" + value + "\"" : value) + "}");
            } catch (RuntimeException error) {
                System.out.println("{\"throws\": \"" + error.getClass().getSimpleName() + "\"}");
            }
        });
    }
}
