package dev.sleet.spring.internal.hibernate;

import java.util.List;
import java.util.Objects;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.cfg.QuerySettings;
import org.hibernate.engine.spi.LoadQueryInfluencers;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.query.spi.QueryOptions;
import org.hibernate.query.spi.QueryParameterBindings;
import org.hibernate.query.sqm.internal.DomainParameterXref;
import org.hibernate.query.sqm.sql.SqmTranslator;
import org.hibernate.query.sqm.sql.SqmTranslatorFactory;
import org.hibernate.query.sqm.sql.StandardSqmTranslatorFactory;
import org.hibernate.query.sqm.tree.SqmDmlStatement;
import org.hibernate.query.sqm.tree.domain.SqmPath;
import org.hibernate.query.sqm.tree.insert.SqmInsertStatement;
import org.hibernate.query.sqm.tree.select.SqmSelectStatement;
import org.hibernate.service.spi.ServiceContributor;
import org.hibernate.sql.ast.spi.SqlAstCreationContext;
import org.hibernate.sql.ast.tree.MutationStatement;
import org.hibernate.sql.ast.tree.select.SelectStatement;

/**
 * Refuses an HQL or criteria {@code insert} that leaves out a column which Sleet should fill. For such a statement,
 * Hibernate calls only the generator of a single primary key.
 *
 * <p>Hibernate has no listener for queries. So this class, which it finds as a service, names itself as the factory of
 * query translators, and hands every query on to the factory that Hibernate would have used.
 */
public final class InsertQueryCheck implements ServiceContributor, SqmTranslatorFactory {
    private static final SqmTranslatorFactory STANDARD = new StandardSqmTranslatorFactory();

    @Override
    public void contribute(StandardServiceRegistryBuilder registry) {
        if (!registry.getSettings().containsKey(QuerySettings.SEMANTIC_QUERY_TRANSLATOR)) {
            registry.applySetting(QuerySettings.SEMANTIC_QUERY_TRANSLATOR, InsertQueryCheck.class.getName());
        }
    }

    @Override
    public SqmTranslator<? extends MutationStatement> createMutationTranslator(
            SqmDmlStatement<?> statement,
            QueryOptions options,
            DomainParameterXref parameters,
            QueryParameterBindings bindings,
            LoadQueryInfluencers session,
            SqlAstCreationContext context) {
        if (statement instanceof SqmInsertStatement<?> insert) {
            String entity = insert.getTarget().getEntityName();
            check(insert, session.getSessionFactory().getMappingMetamodel().getEntityDescriptor(entity));
        }
        return usual(session).createMutationTranslator(statement, options, parameters, bindings, session, context);
    }

    @Override
    public SqmTranslator<SelectStatement> createSelectTranslator(
            SqmSelectStatement<?> statement,
            QueryOptions options,
            DomainParameterXref parameters,
            QueryParameterBindings bindings,
            LoadQueryInfluencers session,
            SqlAstCreationContext context,
            boolean deduplicate) {
        return usual(session)
                .createSelectTranslator(statement, options, parameters, bindings, session, context, deduplicate);
    }

    private static SqmTranslatorFactory usual(LoadQueryInfluencers session) {
        return Objects.requireNonNullElse(
                session.getSessionFactory().getJdbcServices().getDialect().getSqmTranslatorFactory(), STANDARD);
    }

    private static void check(SqmInsertStatement<?> insert, EntityPersister entity) {
        List<String> listed = insert.getInsertionTargetPaths().stream()
                .map(InsertQueryCheck::nameOf)
                .toList();
        for (FilledColumn column : FilledColumn.of(entity)) {
            boolean generated = column.inPrimaryKey() && entity.getGenerator() instanceof HibernateIds;
            if (!generated && listed.stream().noneMatch(name -> (column.path() + ".").startsWith(name + "."))) {
                throw column.attribute()
                        .ignoredBecause("an insert query fills only a single primary key with @SleetId. Give "
                                + column.path() + " a value in the query, or store the entity with persist().");
            }
        }
    }

    private static String nameOf(SqmPath<?> path) {
        SqmPath<?> owner = path.getLhs();
        String name = path.getReferencedPathSource().getPathName();
        return owner.getLhs() == null ? name : nameOf(owner) + "." + name;
    }
}
