package dev.sleet.server.internal.credentials;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TokensTest {
    private static final String SECRET = "Secret0123456789";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "shop %s ids key:order",
                "\uFEFFshop %s ids key:order\r\n\r\n",
                "\uFEFF# name token rights\n\n  shop\t%s \t IDS, Key:Order  # the web shop\n",
                "shop,%s,ids,key:order,\r",
                "shop\u00A0%s\u00A0ids key:order"
            })
    void aLineIsReadHoweverItWasSaved(String form) {
        Tokens tokens = Tokens.parse(form.formatted(SECRET));

        assertThat(tokens.find(SECRET)).isEqualTo(new Token("shop", Set.of("ids", "key:order")));
        assertThat(tokens.find("secret0123456789")).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '# nobody'               | no token
            @                        | Line 1: write NAME TOKEN RIGHT
            ~shop @                  | Line 2: write NAME TOKEN RIGHT
            @ shop ids               | 16 to 1,024
            shop: @ ids              | the name must
            shop @ ids @             | each right must
            shop @ key:              | each right must
            shop @ key:*/refund      | each right must
            a @ ids~b @ read         | Line 2: its token is on an earlier line
            """)
    void aMistakeIsNamedByItsLineAndNeverQuoted(String text, String words) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Tokens.parse(text.replace("@", SECRET).replace('~', '\n')))
                .withMessageContaining(words)
                .withMessageNotContaining(SECRET);
    }

    @Test
    void onlyAStarCoversLongerNames() {
        Token token = new Token("shop", Set.of("key:order", "key:eu/*", "number:*"));

        assertThat(Set.of(Token.key("\u00A0Order "), Token.key("eu/refund"), Token.number("any")))
                .allMatch(token::allows);
        assertThat(Set.of(Token.key("orders"), Token.key("eu"), Token.key("*"), Token.IDS))
                .noneMatch(token::allows);
    }
}
